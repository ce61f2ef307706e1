import { BotDriver } from '../../../../shared/racing/bots/driver.ts';
import { encodeReplay } from '../../../../shared/racing/replay/format.ts';
import { decodeReplay } from '../../../../shared/racing/replay/reader.ts';
import { RecordedRace } from '../../../../shared/racing/replay/recorded-race.ts';
import { verifyReplay } from '../../../../shared/racing/replay/replay-check.ts';
import { packInput } from '../../../../shared/racing/sim/input.ts';
import { createPose, readPose } from '../../../../shared/racing/sim/pose.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../../../shared/racing/sim/time.ts';
import { withLimits, withRunOffAsRoad } from '../../../support/cutting.ts';
import { SPRINT } from '../../../support/driving.ts';
import { setupOf } from '../../../support/virtual.ts';

const SPARE = { name: '', colour: 0, bot: false, spare: true };
const RESTART = packInput({ respawn: true });

/** One car for each skill, and one spare slot. */
function session(skills, timed) {
  const base = setupOf({ players: skills.length });
  const entrants = [...base.entrants, SPARE];
  const setup = withLimits({ ...base, laps: 0, startTick: 0, entrants, timed: { kind: 'qualifying', ...timed } });
  const race = new RecordedRace(setup);
  const bots = [...skills, 1].map((skill, seed) => new BotDriver(SPRINT, { seed, skill }));
  const poses = bots.map(createPose);
  /** Bots drive, but for the slots in `inputs`. */
  const runUntil = (isDone, inputs = {}) => {
    while (!race.board.ended && !isDone()) {
      for (const [slot, pose] of poses.entries()) readPose(race.state, slot, pose);
      race.advance(bots.map((bot, slot) => inputs[slot] ?? bot.drive(poses, slot)));
    }
  };
  const runTo = (seconds, inputs?) => runUntil(() => race.tick * TICK_MS >= 1000 * seconds, inputs);
  return { race, board: race.board, bots, runUntil, runTo };
}

test('the best lap ranks, cars are ghosts, and a lap begun before the flag counts', () => {
  const { race, board, runTo } = session([0.2, 1], { seconds: 30 });
  runTo(20);
  expect([0, 1, 2].map((slot) => race.state[slot * Car.STRIDE + Car.FLAGS] & (Car.GHOST | Car.GONE))).toEqual([
    Car.GHOST,
    Car.GHOST,
    Car.GHOST | Car.GONE,
  ]);
  runTo(Infinity);
  expect(board.results()).toMatchObject([
    { slot: 1, position: 1, status: 'finished' },
    { slot: 0, position: 2, status: 'finished' },
  ]);
  for (const { slot, timeMs, lapsMs } of board.results()) {
    const [, lastLapFromMs, lastLapToMs] = board.scores[slot].lapStartsMs;
    expect([lapsMs.length, timeMs]).toEqual([2, Math.min(...lapsMs)]);
    expect([lastLapFromMs < 30_000, lastLapToMs > 30_000]).toEqual([true, true]);
  }
  expect(board.log.at(-1).tick - board.log.at(-2).tick).toBeLessThanOrEqual(1);
});

test('with contact, cars are solid', () => {
  const { race, runTo } = session([1, 1], { seconds: 30, contact: true });
  runTo(1);
  expect(Car.hasFlag(race.state, 0, Car.GHOST)).toBe(false);
});

test('a restart abandons the lap at once, and the next run is timed from the line', () => {
  const { race, board, runTo, runUntil } = session([1], { seconds: 60 });
  const [score] = board.scores;
  runUntil(() => score.splitsMs.length === 2);
  runUntil(() => score.splitsMs.length === 0, [RESTART]);
  expect([score.lapStartsMs, race.state[Car.VX], race.state[Car.NITRO]]).toEqual([[], 0, 1]);
  const restartedAtMs = race.tick * TICK_MS;
  runTo(Infinity);
  expect(score.lapStartsMs[0] - restartedAtMs).toBeLessThan(7000);
  for (const lapMs of score.lapsMs) expect(lapMs / score.bestLapMs).toBeLessThan(1.1);
});

test('a lap off the road does not rank, and holds nobody up after the flag', () => {
  const { race, board, bots, runTo } = session([1], { seconds: 35 });
  bots[0] = new BotDriver(withRunOffAsRoad(SPRINT, { depthM: 4 }), { seed: 1, skill: 1 });
  runTo(Infinity);
  expect(board.results()).toMatchObject([{ status: 'timeout', timeMs: null, bestLapMs: null, invalidLaps: [0] }]);
  expect(race.tick).toBe(35 * 60);
});

test('a driver may join late, go out again after giving up, but not after the flag; and the replay verifies', () => {
  const { race, board, runTo } = session([0], { seconds: 50 });
  const join = (slot, name) => race.intervene({ type: 'join', slot, name, colour: slot });
  runTo(28);
  race.intervene({ type: 'retire', slot: 0, reason: 'surrendered' });
  runTo(30);
  expect([board.ended, board.order()]).toEqual([false, [0]]);
  join(1, 'Late');
  join(0, 'Early');
  expect(board.scores.map(({ status }) => status)).toEqual(['racing', 'racing']);
  runTo(40);
  race.intervene({ type: 'retire', slot: 0, reason: 'disconnected' });
  runTo(50.5);
  join(0, 'Too late');
  runTo(Infinity);
  expect(board.results().map(({ name, status, lapsMs }) => [name, status, lapsMs.length])).toEqual([
    ['Late', 'finished', 1],
    ['Early', 'finished', 1],
  ]);
  expect(verifyReplay(decodeReplay(encodeReplay(race.replay())))).toEqual({ outcome: 'confirmed' });
});

test('a driver who dawdles on a last lap is waited for only so long', () => {
  const { race, board, runTo } = session([1, 1], { seconds: 10 });
  runTo(8);
  runTo(8.01, { 1: packInput({ brake: 1 }) });
  const standStill = packInput({ brake: 1, throttle: 1 });
  runTo(Infinity, { 1: standStill });
  expect(board.results().map(({ status }) => status)).toEqual(['finished', 'timeout']);
  expect(race.tick * TICK_MS).toBeCloseTo(40_000 + 2 * board.scores[0].bestLapMs, -2);
});
