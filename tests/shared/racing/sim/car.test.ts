import { Random } from '../../../../shared/math/random.ts';
import { wrapAngle } from '../../../../shared/math/scalar.ts';
import { brakingMps2 } from '../../../../shared/racing/bots/racing-line.ts';
import { NO_INPUT, packInput, shotsOf } from '../../../../shared/racing/sim/input.ts';
import { createGrid } from '../../../../shared/racing/sim/placement.ts';
import { createPose, readPose } from '../../../../shared/racing/sim/pose.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { advanceTick } from '../../../../shared/racing/sim/step.ts';
import { launch, SPEEDWAY, sideslipRad, speedMps } from '../../../support/driving.ts';

const far = SPEEDWAY.leftM.map(() => 1e5);
/** The speedway with its edges and walls out of reach. */
const SKID_PAD = { ...SPEEDWAY, leftM: far, rightM: far, leftWallM: far, rightWallM: far };
const FLAT_OUT = { throttle: 1, nitro: true, drs: true };

const rolling = (speedMps, how = {}) => launch(Car.createState(1), SPEEDWAY, 0, { distanceM: 0, speedMps, ...how });
function drive(state, controls, ticks, track = SKID_PAD) {
  for (let tick = 0; tick < ticks; tick++)
    advanceTick(state, track, Array(Car.carCount(state)).fill(packInput(controls)));
  return state;
}

describe('speed', () => {
  test('from the grid, a car passes 285 mph on the long straight and still has room to stop', () => {
    const state = drive(createGrid(SPEEDWAY, 1, 0), { throttle: 1, drs: true }, 420, SPEEDWAY);
    drive(state, FLAT_OUT, 285, SPEEDWAY);
    expect(speedMps(state)).toBeGreaterThan(127.4);
    while (speedMps(state) > 40) drive(state, { brake: 1 }, 1, SPEEDWAY);
    expect(Math.abs(SPEEDWAY.curvature[state[Car.SEGMENT]])).toBeLessThan(1e-4);
  });

  test('285 mph takes both nitro and DRS', () => {
    const topMps = (controls) => speedMps(drive(rolling(105), { throttle: 1, ...controls }, 280));
    expect(topMps({})).toBeLessThan(topMps({ drs: true }));
    expect(topMps({ drs: true })).toBeLessThan(topMps({ nitro: true }));
    expect(topMps({ nitro: true })).toBeLessThan(127.4);
  });

  test('a coasting car comes to rest', () => {
    const state = drive(rolling(3), {}, 1800);
    const x = state[Car.X];
    expect(drive(state, {}, 60)[Car.X]).toBe(x);
  });

  test('the brakes do what the bots count on, win over the throttle, and then reverse', () => {
    expect((80 - speedMps(drive(rolling(80), { brake: 1 }, 6))) * 10).toBeCloseTo(brakingMps2(77.5), -0.5);
    expect(speedMps(drive(rolling(40), { brake: 1, throttle: 1 }, 240))).toBeLessThan(0.01);
    expect(drive(rolling(40), { brake: 1 }, 360)[Car.VX]).toBeLessThan(-8);
  });

  test('the run-off is much slower than the road', () => {
    const after = (offsetM) => speedMps(drive(rolling(70, { offsetM }), { throttle: 1 }, 180, SPEEDWAY));
    expect(after(8.5)).toBe(after(0));
    expect(after(12)).toBeLessThan(0.7 * after(0));
  });
});

describe('handling', () => {
  test('grip grows with speed', () => {
    const corneringMps2 = (fromMps) => {
      const state = drive(rolling(fromMps), { steer: 1, throttle: 0.25 }, 40);
      const courseRad = Math.atan2(state[Car.VY], state[Car.VX]);
      drive(state, { steer: 1, throttle: 0.25 }, 1);
      return wrapAngle(Math.atan2(state[Car.VY], state[Car.VX]) - courseRad) * 60 * speedMps(state);
    };
    const [slow, medium, fast] = [25, 50, 75].map(corneringMps2);
    expect(slow).toBeGreaterThan(1.8 * 9.81);
    expect(medium).toBeGreaterThan(1.3 * slow);
    expect(fast).toBeGreaterThan(1.3 * medium);
  });

  test('a key turns the wheels gradually, and less far at speed', () => {
    const angleRad = (speedMps, ticks) => drive(rolling(speedMps), { steer: 1, throttle: 0.2 }, ticks)[Car.STEER];
    expect(angleRad(50, 6) / angleRad(50, 20)).toBeCloseTo(0.39, 1);
    expect(angleRad(100, 20)).toBeLessThan(angleRad(20, 20) / 5);
  });

  test('wheels at full lock straighten at once when the car is shunted up to speed', () => {
    const state = drive(rolling(0), { steer: 1 }, 30);
    state[Car.VX] = 60;
    expect(drive(state, {}, 10)[Car.STEER]).toBe(0);
  });

  test('no mashing of keys spins the car', () => {
    const random = new Random(3);
    let worstRad = 0;
    for (let run = 0; run < 150; run++) {
      const state = rolling(random.between(15, 130));
      for (let change = 0; change < 20; change++) {
        const [throttle, brake, nitro, drs] = [0.7, 0.25, 0.3, 0.5].map((share) => random.chance(share));
        drive(state, { steer: random.below(3) - 1, throttle, brake, nitro, drs }, 3 + random.below(25));
        worstRad = Math.max(worstRad, sideslipRad(readPose(state, 0, createPose())));
      }
    }
    expect(worstRad).toBeLessThan(0.3);
  });
});

describe('boosts', () => {
  test('a tank burns for five seconds, does not stutter when empty, and fills again', () => {
    const state = rolling(50);
    const lit = Array.from({ length: 400 }, () => Car.hasFlag(drive(state, FLAT_OUT, 1), 0, Car.BOOSTING));
    expect([lit.indexOf(false), lit.lastIndexOf(true)]).toEqual([292, 291]);
    expect(drive(state, {}, 34 * 60)[Car.NITRO]).toBe(1);
  });

  test('braking shuts nitro and DRS', () => {
    expect(drive(rolling(80), FLAT_OUT, 1)[Car.FLAGS]).toBe(Car.BOOSTING | Car.DRS_OPEN);
    expect(drive(rolling(80), { ...FLAT_OUT, brake: 0.1 }, 1)[Car.FLAGS]).toBe(0);
  });

  test.each([
    ['a car just ahead', { distanceM: 20 }, 0, true],
    ['a phantom', { distanceM: 20 }, Car.PHANTOM, true],
    ['a ghost', { distanceM: 20 }, Car.GHOST, false],
    ['a car that has gone', { distanceM: 20 }, Car.GONE, false],
    ['a car in another lane', { distanceM: 20, offsetM: 4 }, 0, false],
    ['a car far ahead', { distanceM: 80 }, 0, false],
    ['a car behind', { distanceM: -20 }, 0, false],
  ])('whether %s gives a slipstream', (_, place, flag, tows) => {
    const state = launch(Car.createState(2), SPEEDWAY, 0, { distanceM: 0, speedMps: 90 });
    launch(state, SPEEDWAY, 1, { ...place, speedMps: 90 });
    Car.setFlag(state, 1, flag, true);
    drive(state, { throttle: 1 }, 4);
    expect(Car.hasFlag(state, 0, Car.SLIPSTREAM)).toBe(tows);
    expect(speedMps(state) > speedMps(drive(rolling(90), { throttle: 1 }, 4))).toBe(tows);
  });
});

describe('a tick', () => {
  test('repeats a missing input for 250 ms, then lets go of all but the shot counter', () => {
    const held = packInput({ throttle: 1, shots: 5 });
    const state = drive(rolling(30), { throttle: 1, shots: 5 }, 1);
    const used = Array.from({ length: 60 }, () => {
      advanceTick(state, SPEEDWAY, [NO_INPUT]);
      return state[Car.INPUT];
    });
    expect(used).toEqual([...Array(15).fill(held), ...Array(45).fill(packInput({ shots: 5 }))]);
    expect(shotsOf(state[Car.INPUT])).toBe(5);
  });

  test.each([
    ['HOLD', Car.HOLD],
    ['STUN', Car.STUN],
  ])('gives no power until %s has counted down', (_, field) => {
    const state = rolling(0);
    state[field] = 30;
    expect(speedMps(drive(state, FLAT_OUT, 30))).toBe(0);
    expect(speedMps(drive(state, FLAT_OUT, 1))).toBeGreaterThan(0);
  });

  test.each([Car.GONE, Car.PHANTOM])('leaves alone a car with flag %i', (flag) => {
    const state = rolling(50);
    state[Car.FLAGS] = flag;
    expect(drive(state.slice(), FLAT_OUT, 5)).toEqual(state);
  });
});
