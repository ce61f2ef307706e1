import { BotDriver } from '../../../../shared/racing/bots/driver.ts';
import { overlap } from '../../../../shared/racing/rules/footprint.ts';
import { ghostNudge } from '../../../../shared/racing/rules/nudge.ts';
import { isWrongWay, liveOrder, raceDistanceM } from '../../../../shared/racing/rules/places.ts';
import { Race } from '../../../../shared/racing/rules/race.ts';
import { packInput } from '../../../../shared/racing/sim/input.ts';
import { createPose, readPose } from '../../../../shared/racing/sim/pose.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../../../shared/racing/sim/time.ts';
import { launch, SPRINT } from '../../../support/driving.ts';
import { setupOf, statusesOf } from '../../../support/virtual.ts';

function started(how) {
  const race = new Race(setupOf(how));
  const bots = race.setup.entrants.map((_, seed) => new BotDriver(race.track, { seed, skill: 0.8 }));
  const poses = () => bots.map((_, slot) => readPose(race.state, slot, createPose()));
  /** Bots drive, but for the slots in `inputs`. */
  const run = (ticks, inputs = {}) => {
    for (let i = 0; i < ticks && !race.board.ended; i++) {
      const cars = poses();
      race.advance(bots.map((bot, slot) => inputs[slot] ?? bot.drive(cars, slot)));
    }
  };
  run(race.setup.startTick);
  const distanceM = (slot) => raceDistanceM(race.board, race.track, poses()[slot], slot);
  return { race, run, poses, distanceM };
}

test('laps and splits add up, and the finish is timed inside the step', () => {
  const { race, run } = started({ players: 3, laps: 2 });
  run(5000);
  const results = race.board.results();
  expect(race.board.log.filter(({ slot }) => slot === 0).map(({ type }) => type)).toEqual([
    'split',
    'split',
    'lap',
    'split',
    'split',
    'finish',
  ]);
  expect(results.map(({ position, status }) => [position, status])).toEqual([1, 2, 3].map((n) => [n, 'finished']));
  for (const { slot, timeMs, lapsMs } of results) {
    const { tick } = race.board.log.find((event) => event.type === 'finish' && event.slot === slot);
    expect(lapsMs[0] + lapsMs[1]).toBeCloseTo(timeMs, 2);
    expect(Math.floor(timeMs / TICK_MS)).toBe(tick - race.setup.startTick);
    expect(timeMs % (TICK_MS / 4)).not.toBeCloseTo(0, 2);
  }
});

test('a finish time is exact for a car at a known place and speed', () => {
  const { race, run } = started({ players: 1 });
  for (let distanceM = 0; distanceM < SPRINT.lengthM - 20; distanceM += 20) {
    launch(race.state, SPRINT, 0, { distanceM });
    run(1, [0]);
  }
  launch(race.state, SPRINT, 0, { distanceM: SPRINT.lengthM - 1.6, speedMps: 60 });
  const fromMs = (race.tick - race.setup.startTick) * TICK_MS;
  run(2, [0]);
  expect(race.board.results()[0].timeMs - fromMs).toBeCloseTo(1600 / 60, 0.5);
});

test.each([0, SPRINT.lengthM / 3])('shuttling over the line at %d m gains nothing', (lineM) => {
  const { race, run } = started({ players: 1, laps: 3 });
  for (let distanceM = 0; distanceM < lineM; distanceM += 20) {
    launch(race.state, SPRINT, 0, { distanceM });
    run(1, [0]);
  }
  for (let i = 0; i < 20; i++) {
    launch(race.state, SPRINT, 0, { distanceM: lineM + (i % 2 ? 10 : -10) });
    run(1, [0]);
  }
  expect(race.board.scores[0].splitsMs).toHaveLength(lineM > 0 ? 1 : 0);
});

test('a car that skips a gate is put back, and gains no place', () => {
  const { race, run, distanceM } = started({ players: 2 });
  run(60, { 1: 0 });
  launch(race.state, SPRINT, 1, { distanceM: SPRINT.lengthM / 3 + 30, speedMps: 50 });
  run(2, { 1: 0 });
  expect(race.board.scores[1].splitsMs).toEqual([]);
  expect(distanceM(1)).toBeLessThan(0);
  expect(race.order()).toEqual([0, 1]);
});

test('a respawn stands the car behind where it was, as a ghost until it is clear', () => {
  const { race, run, poses, distanceM } = started({ players: 1 });
  run(200);
  const beforeM = distanceM(0);
  run(1, [packInput({ respawn: true })]);
  expect(distanceM(0)).toBeLessThan(beforeM);
  expect(poses()[0]).toMatchObject({ vx: 0, vy: 0, flags: Car.GHOST });
  run(240);
  expect(Car.hasFlag(race.state, 0, Car.GHOST)).toBe(false);
});

test('a car that drives backwards is warned, loses its place, and has that ground to make up', () => {
  const { race, run, poses, distanceM } = started({ players: 2 });
  launch(race.state, SPRINT, 0, { distanceM: 5, offsetM: 4, speedMps: 20, angleRad: Math.PI });
  run(1, [0, 0]);
  expect(race.order()).toEqual([0, 1]);
  run(90, [0, 0]);
  expect(poses().map((pose) => isWrongWay(SPRINT, pose))).toEqual([true, false]);
  expect(distanceM(0)).toBeLessThan(distanceM(1));
  expect([race.order(), liveOrder(race.board, SPRINT, poses())]).toEqual([
    [1, 0],
    [1, 0],
  ]);
});

describe('a race always ends', () => {
  const DAWDLE = packInput({ steer: 0.1 });

  test('30 s after the winner, with unique places for those who did not finish', () => {
    const { race, run } = started({ players: 3 });
    run(9000, { 1: DAWDLE, 2: DAWDLE });
    const results = race.board.results();
    expect(results.map(({ slot, position, status }) => [slot, position, status])).toEqual([
      [0, 1, 'finished'],
      [1, 2, 'timeout'],
      [2, 3, 'timeout'],
    ]);
    expect((race.tick - race.setup.startTick) * TICK_MS - results[0].timeMs).toBeCloseTo(30_000, -2);
  });

  test('if nobody ever finishes', () => {
    const { race, run } = started({ players: 1 });
    run(30_000, [DAWDLE]);
    expect([race.board.ended, statusesOf(race)]).toEqual([true, ['timeout']]);
  });

  test('when its only player has let go of the controls for 45 s', () => {
    const { race, run } = started({ players: 1, bots: 1, laps: 9 });
    run(9000, [0]);
    expect(statusesOf(race)).toEqual(['idle', 'timeout']);
    expect(race.tick - race.setup.startTick).toBe(45 * 60);
  });
});

describe('the ghost nudge', () => {
  const car = (changes) => ({ ...createPose(), flags: 0, vx: 60, ...changes });

  test('pushes sideways and costs speed, more so for the lighter car', () => {
    const [own, other] = [car({ y: 1.9 }), car({ vy: 4 })];
    const nudge = ghostNudge(own, other, overlap(SPRINT, own, other));
    expect(nudge.dvy).toBeCloseTo(2.4, 1);
    expect(nudge.dvx).toBeLessThan(0);
    expect(ghostNudge(own, other, overlap(SPRINT, own, other), 2000).dvy).toBeGreaterThan(nudge.dvy);
  });

  test('leaves alone cars that are parting, apart, or on crossing roads', () => {
    const own = car({ y: 1.9, vy: 5 });
    expect(ghostNudge(own, car(), overlap(SPRINT, own, car()))).toBeNull();
    expect(overlap(SPRINT, car({ y: 2.1 }), car())).toBeNull();
    expect(overlap(SPRINT, car({ segment: SPRINT.segments >> 1 }), car())).toBeNull();
  });
});
