import { Random } from '../../../../shared/math/random.ts';
import { readBody } from '../../../../shared/racing/sim/bodies.ts';
import { CAR } from '../../../../shared/racing/sim/car.ts';
import { findCarContacts, findWallContacts, HULL } from '../../../../shared/racing/sim/contacts.ts';
import { packInput } from '../../../../shared/racing/sim/input.ts';
import { createPose, readPose } from '../../../../shared/racing/sim/pose.ts';
import { solveContacts } from '../../../../shared/racing/sim/solver.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { advanceTick, WALL } from '../../../../shared/racing/sim/step.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { createPlace, locate, valueAt } from '../../../../shared/racing/track/place.ts';
import {
  CIRCUITS,
  FIGURE_EIGHT,
  launch,
  PAPER_CLIP,
  SPEEDWAY,
  sideslipRad,
  speedMps,
} from '../../../support/driving.ts';

const EIGHT = buildTrack(FIGURE_EIGHT);

function field(track, launches) {
  const state = Car.createState(launches.length);
  for (const [slot, how] of launches.entries()) launch(state, track, slot, how);
  return state;
}

const poses = (state) => Array.from({ length: Car.carCount(state) }, (_, slot) => readPose(state, slot, createPose()));

/** Runs the cars on one input, and returns each touch as [slot, other, impulseNs]. */
function run(state, track, ticks, { controls = {}, stepped = () => {} } = {}) {
  const touches = [];
  const inputs = Array(Car.carCount(state)).fill(packInput(controls));
  const touched = (slot, other, _x, _y, impulseNs) => touches.push([slot, other, impulseNs]);
  for (let tick = 0; tick < ticks; tick++) advanceTick(state, track, inputs, { touched, stepped });
  return touches;
}

/** How far the deepest corner of any car is inside a wall. */
function depthInWallM(state, track) {
  const depths = poses(state).flatMap((car) => {
    const [c, s] = [Math.cos(car.headingRad), Math.sin(car.headingRad)];
    return HULL.map(({ x, y }) => {
      const { distanceM, offsetM } = locate(
        track,
        car.x + x * c - y * s,
        car.y + x * s + y * c,
        car.segment,
        createPlace(),
      );
      return Math.abs(offsetM) - valueAt(track, offsetM > 0 ? track.leftWallM : track.rightWallM, distanceM);
    });
  });
  return Math.max(...depths);
}

const energyJ = (state) =>
  poses(state).reduce(
    (sum, car) => sum + (CAR.massKg * (car.vx ** 2 + car.vy ** 2) + CAR.yawInertiaKgM2 * car.yawRateRadS ** 2) / 2,
    0,
  );

describe('walls', () => {
  test('1,000 hits at top speed never tunnel', () => {
    const random = new Random(1);
    const tracks = [...CIRCUITS, EIGHT, buildTrack(PAPER_CLIP)];
    let [hits, deepestM] = [0, 0];
    for (let shot = 0; shot < 2000 && hits < 1000; shot++) {
      const track = tracks[shot % tracks.length];
      const how = {
        distanceM: random.next() * track.lengthM,
        angleRad: random.between(-Math.PI, Math.PI),
        speedMps: 135,
      };
      const state = field(track, [how]);
      const stepped = () => {
        deepestM = Math.max(deepestM, depthInWallM(state, track));
      };
      if (run(state, track, 30, { controls: { throttle: 1, nitro: true }, stepped }).length > 0) hits++;
    }
    expect(hits).toBe(1000);
    expect(deepestM).toBeLessThan(0.15);
  });

  test('a car that is rammed against a wall at top speed stays on this side of it', () => {
    const state = field(SPEEDWAY, [
      { distanceM: 100, offsetM: 13.4 },
      { distanceM: 100, offsetM: 0, angleRad: Math.PI / 2, speedMps: 135 },
    ]);
    let deepestM = 0;
    const stepped = () => {
      deepestM = Math.max(deepestM, depthInWallM(state, SPEEDWAY));
    };
    expect(run(state, SPEEDWAY, 30, { stepped }).map(([, other]) => other)).toEqual(expect.arrayContaining([1, WALL]));
    expect(deepestM).toBeLessThan(0.15);
  });

  test.each([40, 80, 128])('a graze at %i m/s slides on, pointing down the road', (fromMps) => {
    const state = field(SPEEDWAY, [{ distanceM: 100, offsetM: 11, angleRad: 0.25, speedMps: fromMps }]);
    expect(run(state, SPEEDWAY, 30, { controls: { throttle: 1 } }).length).toBeGreaterThan(0);
    expect(speedMps(state)).toBeGreaterThan(0.7 * fromMps);
    expect(Math.abs(state[Car.HEADING])).toBeLessThan(0.1);
  });
});

describe('cars', () => {
  const scatter = (random) =>
    Array.from({ length: 8 }, () => ({
      distanceM: random.between(100, 114),
      offsetM: random.between(4, 13),
      angleRad: random.between(-Math.PI, Math.PI),
      speedMps: random.between(0, 130),
    }));

  test('no contact adds energy, even among cars that overlap each other and a wall', () => {
    const random = new Random(2);
    const lossesJ = [];
    for (let pile = 0; pile < 500; pile++) {
      const state = field(SPEEDWAY, scatter(random));
      const bodies = poses(state).map((_, slot) => readBody(state, SPEEDWAY, slot));
      for (const { at } of bodies) state[at + Car.YAW_RATE] = random.between(-10, 10);
      const beforeJ = energyJ(state);
      for (const car of bodies)
        for (const other of bodies.slice(car.slot + 1)) findCarContacts(state, SPEEDWAY, car, other);
      for (const car of bodies) findWallContacts(state, SPEEDWAY, car);
      solveContacts(state);
      lossesJ.push(beforeJ - energyJ(state));
    }
    expect(Math.min(...lossesJ)).toBeGreaterThanOrEqual(0);
    expect(lossesJ.filter((lossJ) => lossJ > 0).length).toBeGreaterThan(450);
  });

  test('a coasting pile-up loses energy on every tick', () => {
    const random = new Random(4);
    for (let pile = 0; pile < 40; pile++) {
      const state = field(SPEEDWAY, scatter(random));
      const energiesJ = Array.from({ length: 60 }, () => {
        run(state, SPEEDWAY, 1);
        return energyJ(state);
      });
      expect(energiesJ).toEqual(energiesJ.toSorted((a, b) => b - a));
    }
  });

  test('a shunt shares out the momentum, and is reported with its impulse', () => {
    const state = field(SPEEDWAY, [
      { distanceM: 100, speedMps: 25 },
      { distanceM: 105.5, speedMps: 5 },
    ]);
    const touches = run(state, SPEEDWAY, 3);
    expect(speedMps(state, 0) + speedMps(state, 1)).toBeCloseTo(30, 0);
    expect(speedMps(state, 1)).toBeGreaterThanOrEqual(speedMps(state, 0));
    expect(touches.reduce((sum, [, , impulseNs]) => sum + impulseNs, 0) / CAR.massKg).toBeCloseTo(10.5, -0.3);
  });

  test('two cars that meet head on at top speed do not pass through each other', () => {
    for (let gapM = 20; gapM < 21.2; gapM += 0.1) {
      const state = field(SPEEDWAY, [
        { distanceM: 100, speedMps: 135 },
        { distanceM: 100 + gapM, speedMps: 135, angleRad: Math.PI },
      ]);
      let nearestM = gapM;
      const stepped = () => {
        nearestM = Math.min(nearestM, state[Car.STRIDE + Car.X] - state[Car.X]);
      };
      run(state, SPEEDWAY, 10, { stepped });
      expect(nearestM).toBeCloseTo(CAR.lengthM, 0.5);
    }
  });

  test('a tap on a rear corner is a wobble and not a spin', () => {
    const state = field(SPEEDWAY, [
      { distanceM: 104, speedMps: 60 },
      { distanceM: 100, offsetM: 2.6, angleRad: -0.12, speedMps: 62 },
    ]);
    let worstRad = 0;
    const stepped = () => {
      worstRad = Math.max(worstRad, ...poses(state).map(sideslipRad));
    };
    expect(run(state, SPEEDWAY, 45, { controls: { throttle: 1 }, stepped }).length).toBeGreaterThan(0);
    expect(worstRad).toBeLessThan(0.2);
  });

  test.each([Car.GHOST, Car.GONE, Car.PHANTOM])('a car passes through one with flag %i, in either slot', (flag) => {
    for (const slot of [0, 1]) {
      const launches = [{ distanceM: 110 }, { distanceM: 100, speedMps: 60 }];
      const state = field(SPEEDWAY, slot === 0 ? launches : launches.reverse());
      Car.setFlag(state, slot, flag, true);
      expect(run(state, SPEEDWAY, 30)).toEqual([]);
    }
  });

  test.each([0, 1])('a lagging car in slot %i is stopped by the car ahead, which feels nothing', (slot) => {
    const launches = [{ distanceM: 100, speedMps: 60 }, { distanceM: 110 }];
    const state = field(SPEEDWAY, slot === 0 ? launches : launches.reverse());
    Car.setFlag(state, slot, Car.LAGGING, true);
    const { x, y } = poses(state)[1 - slot];
    expect(run(state, SPEEDWAY, 30).length).toBeGreaterThan(0);
    const { vx, vy } = poses(state)[slot];
    expect(Math.hypot(vx, vy)).toBeLessThan(10);
    expect(poses(state)[1 - slot]).toMatchObject({ x, y, vx: 0, vy: 0 });
  });

  test('a car passes through a lagging one ahead without pushing it on, unless it lags too', () => {
    const after = (...lagging) => {
      const state = field(SPEEDWAY, [{ distanceM: 100, speedMps: 60 }, { distanceM: 110 }]);
      for (const slot of lagging) Car.setFlag(state, slot, Car.LAGGING, true);
      run(state, SPEEDWAY, 30);
      return poses(state).map(({ vx, vy }) => Math.hypot(vx, vy));
    };
    const [passingMps, passedMps] = after(1);
    expect(passingMps).toBeGreaterThan(50);
    expect(passedMps).toBeLessThan(1);
    expect(after(0, 1)[1]).toBeGreaterThan(20);
  });

  test('a ghost still meets walls', () => {
    const state = field(SPEEDWAY, [{ distanceM: 100, angleRad: 1, speedMps: 60 }]);
    Car.setFlag(state, 0, Car.GHOST, true);
    expect(run(state, SPEEDWAY, 30)[0].slice(0, 2)).toEqual([0, WALL]);
  });

  test('a figure-eight passes over itself: neither the other car nor the other walls are touched', () => {
    const [{ first, second }] = EIGHT.crossings;
    const state = field(
      EIGHT,
      [first, second].map((node) => ({ distanceM: node * EIGHT.segmentM - 30, speedMps: 60 })),
    );
    let nearestM = Infinity;
    const stepped = () => {
      const [one, other] = poses(state);
      nearestM = Math.min(nearestM, Math.hypot(one.x - other.x, one.y - other.y));
    };
    expect(run(state, EIGHT, 60, { stepped })).toEqual([]);
    expect(nearestM).toBeLessThan(CAR.widthM);
    expect(poses(state).map(({ segment }) => segment)).toEqual([
      expect.closeTo(first + 9, -0.7),
      expect.closeTo(second + 9, -0.7),
    ]);
  });
});
