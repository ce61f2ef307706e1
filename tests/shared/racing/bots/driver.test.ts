import { wrapAngle } from '../../../../shared/math/scalar.ts';
import { BotDriver } from '../../../../shared/racing/bots/driver.ts';
import { Practice, timeFlyingLap } from '../../../../shared/racing/bots/practice.ts';
import { racingLine } from '../../../../shared/racing/bots/racing-line.ts';
import { brakeOf, packInput, steerOf, throttleOf, wantsRespawn } from '../../../../shared/racing/sim/input.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { WALL } from '../../../../shared/racing/sim/step.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { spotAt, valueAt } from '../../../../shared/racing/track/place.ts';
import * as Driving from '../../../support/driving.ts';

const { CIRCUITS, SPRINT, SPEEDWAY, mixedField, launch } = Driving;
const SPIN_RAD = 0.3;

/** Runs until every car has come `distanceM`, or for twice as long as that should take. */
function race(practice, distanceM) {
  const seen = { wallHits: 0, carHits: 0, sideslipRad: 0, flags: 0, respawns: 0, inputs: [] };
  const touched = (_, other) => seen[other === WALL ? 'wallHits' : 'carHits']++;
  while (Math.min(...practice.distancesM) < distanceM && practice.tick < 600 + 4 * distanceM) {
    practice.advance({ touched });
    seen.inputs.push(practice.inputs[0]);
    seen.respawns += practice.inputs.filter(wantsRespawn).length;
    for (const pose of practice.poses) {
      seen.sideslipRad = Math.max(seen.sideslipRad, Driving.sideslipRad(pose));
      seen.flags |= pose.flags;
    }
  }
  return { ...seen, finished: Math.min(...practice.distancesM) >= distanceM, timeS: practice.tick / 60 };
}

const alone = (track, driver, laps = 1) => race(new Practice(track, [driver]), laps * track.lengthM);
const CLEAN = { finished: true, wallHits: 0, respawns: 0 };

describe.each(CIRCUITS)('on $source.name', (track) => {
  test('each skill laps cleanly, faster than the one below, and the best uses nitro and DRS', () => {
    const laps = [0, 0.5, 1].map((skill) => alone(track, new BotDriver(track, { seed: 1, skill })));
    for (const lap of laps) expect(lap).toMatchObject(CLEAN);
    expect(laps[1].timeS).toBeLessThan(laps[0].timeS - 0.5);
    expect(laps[2].timeS).toBeLessThan(laps[1].timeS - 0.5);
    expect(laps[2].flags).toBe(Car.BOOSTING | Car.DRS_OPEN);
  });

  test('a bot with on/off keys and 200 ms of reaction time laps without spinning', () => {
    const laps = alone(track, new BotDriver(track, { seed: 2, skill: 0.8, keyboard: true, reactionMs: 200 }), 2);
    expect(laps).toMatchObject(CLEAN);
    expect(laps.sideslipRad).toBeLessThan(SPIN_RAD);
    const values = laps.inputs.flatMap((input) => [steerOf(input), throttleOf(input), brakeOf(input)]);
    expect(new Set(values)).toEqual(new Set([-1, 0, 1]));
  });

  // The bot knows the car and allows for its own delay. This driver only points the nose at the road ahead.
  test('a naive driver with on/off keys and 200 ms of reaction time laps without spinning', () => {
    const delayedInputs = Array(12).fill(0);
    const drive = ([{ x, y, vx, vy, headingRad, yawRateRadS, segment }]) => {
      const [speedMps, distanceM] = [Math.hypot(vx, vy), segment * track.segmentM];
      const aim = spotAt(track, distanceM + 8 + 0.8 * speedMps, 0);
      const errorRad = wrapAngle(Math.atan2(aim.y - y, aim.x - x) - headingRad - 0.3 * yawRateRadS);
      const overMps = speedMps - 0.8 * valueAt(track, racingLine(track).speedMps, distanceM + 0.4 * speedMps);
      const steer = Math.abs(errorRad) > 0.04 ? Math.sign(errorRad) : 0;
      delayedInputs.push(packInput({ steer, throttle: Number(overMps < 0), brake: Number(overMps > 3) }));
      return delayedInputs.shift();
    };
    const laps = alone(track, { drive }, 2);
    expect(laps.finished).toBe(true);
    expect(laps.sideslipRad).toBeLessThan(SPIN_RAD);
  });

  test('a bot copes with a view that is 300 ms old, without being told', () => {
    const bot = new BotDriver(track, { seed: 3, skill: 0.9 });
    const views = [];
    const drive = (cars, slot) => {
      views.push(cars.map((car) => ({ ...car })));
      return bot.drive(views.at(-19) ?? views[0], slot);
    };
    expect(alone(track, { drive })).toMatchObject(CLEAN);
  });

  test('sixteen bots all get round, with no need of a respawn', () => {
    expect(race(new Practice(track, mixedField(track, 16)), 4000)).toMatchObject({ finished: true, respawns: 0 });
  });

  test('the racing line stays on the road, and is slower in corners than on straights', () => {
    const { offsetM, speedMps } = racingLine(track);
    expect(offsetM.every((metres, node) => metres < track.leftM[node] - 1 && -metres < track.rightM[node] - 1)).toBe(
      true,
    );
    expect(Math.max(...offsetM) - Math.min(...offsetM)).toBeGreaterThan(10);
    expect(Math.min(...speedMps)).toBeLessThan(Math.max(...speedMps) / 2);
  });
});

test('sprint takes a bot under 20 s, even from the grid', () => {
  expect(alone(SPRINT, new BotDriver(SPRINT, { seed: 1, skill: 1 })).timeS).toBeLessThan(20);
  expect(timeFlyingLap(SPRINT).lapS).toBeLessThan(17);
});

test('eight mixed bots on sprint average over 50 m/s, touch, and change places', () => {
  const practice = new Practice(SPRINT, mixedField(SPRINT, 8));
  const { carHits, timeS, flags } = race(practice, 4 * SPRINT.lengthM);
  const { distancesM } = practice;
  expect(distancesM.reduce((sum, metres) => sum + metres) / 8 / timeS).toBeGreaterThan(50);
  expect(carHits).toBeGreaterThan(0);
  expect(flags & Car.SLIPSTREAM).not.toBe(0);
  expect(distancesM).not.toEqual(distancesM.toSorted((a, b) => b - a));
});

test('a fast bot passes a slow one', () => {
  const practice = new Practice(
    SPRINT,
    [0, 1].map((skill) => new BotDriver(SPRINT, { seed: 1, skill })),
  );
  expect(race(practice, SPRINT.lengthM)).toMatchObject(CLEAN);
  expect(practice.distancesM[1] - practice.distancesM[0]).toBeGreaterThan(50);
});

test.each([0, 200, 300, 600])('a bot steers round a car that is parked on its line at %i m', (distanceM) => {
  const practice = new Practice(SPRINT, [new BotDriver(SPRINT, { seed: 1, skill: 1 }), { drive: () => 0 }]);
  const offsetM = valueAt(SPRINT, racingLine(SPRINT).offsetM, distanceM + 60);
  launch(practice.state, SPRINT, 1, { distanceM: distanceM + 60, offsetM });
  let hits = 0;
  while (practice.tick < 1500) practice.advance({ touched: () => hits++ });
  expect([hits, practice.distancesM[0] > SPRINT.lengthM]).toEqual([0, true]);
});

test('bots get away from a grid on which half the cars never move', () => {
  const practice = new Practice(
    SPRINT,
    mixedField(SPRINT, 16).map((bot, slot) => (slot < 8 ? { drive: () => 0 } : bot)),
  );
  while (practice.tick < 900) practice.advance();
  expect(Math.min(...practice.distancesM.slice(8))).toBeGreaterThan(200);
});

test('an analog bot holds its controls still on most ticks', () => {
  const { inputs } = alone(SPRINT, new BotDriver(SPRINT, { seed: 1, skill: 0.8 }));
  expect(inputs.filter((input, tick) => input !== inputs[tick - 1]).length / inputs.length).toBeLessThan(0.35);
});

test.each([0, 11.5, -11.5])('after a spin %f m from the centre line, a bot drives on by itself', (offsetM) => {
  for (let angleRad = 0.5; angleRad < 6; angleRad += 0.5) {
    const practice = new Practice(SPEEDWAY, [new BotDriver(SPEEDWAY, { seed: 1, skill: 0.7, keyboard: offsetM < 0 })]);
    launch(practice.state, SPEEDWAY, 0, { distanceM: 100, offsetM, angleRad, speedMps: 5 });
    expect(race(practice, 200)).toMatchObject({ finished: true, respawns: 0 });
  }
});

test('a bot waits on the grid however long it is held, but asks for a respawn when it is stuck for good', () => {
  const practice = new Practice(SPRINT, [new BotDriver(SPRINT, { seed: 1, skill: 1 })]);
  practice.state[Car.HOLD] = 700;
  const start = race(practice, 100);
  expect(start).toMatchObject(CLEAN);
  expect(start.inputs.slice(0, 700).filter(brakeOf)).toEqual([]);

  const bot = new BotDriver(SPRINT, { seed: 1, skill: 1 });
  const wedged = [{ ...practice.poses[0], vx: 0, vy: 0, headingRad: 1.5 }];
  const inputs = Array.from({ length: 600 }, () => bot.drive(wedged, 0));
  expect(inputs.findIndex(brakeOf)).toBeLessThan(60);
  expect(inputs.findIndex(wantsRespawn) / 60).toBeCloseTo(7, 0);
});

test.each([Driving.FIGURE_EIGHT, Driving.PAPER_CLIP])('a bot laps $title', (source) => {
  expect(timeFlyingLap(buildTrack(source)).lapS).toBeLessThan(45);
});
