import { BotDriver } from '../../../../shared/racing/bots/driver.ts';
import { encodeReplay } from '../../../../shared/racing/replay/format.ts';
import { decodeReplay } from '../../../../shared/racing/replay/reader.ts';
import { RecordedRace } from '../../../../shared/racing/replay/recorded-race.ts';
import { verifyReplay } from '../../../../shared/racing/replay/replay-check.ts';
import { Race } from '../../../../shared/racing/rules/race.ts';
import { Scoreboard } from '../../../../shared/racing/rules/scoreboard.ts';
import { offRoadSide } from '../../../../shared/racing/rules/track-limits.ts';
import { packInput } from '../../../../shared/racing/sim/input.ts';
import { createPose, readPose } from '../../../../shared/racing/sim/pose.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { spotAt } from '../../../../shared/racing/track/place.ts';
import { CHICANE, runRace, soloRace, withLimits, withRunOffAsRoad } from '../../../support/cutting.ts';
import { CIRCUITS, launch, SPRINT } from '../../../support/driving.ts';
import { setupOf } from '../../../support/virtual.ts';

const track = buildTrack(CHICANE.source);
const shortCut = withRunOffAsRoad(track, CHICANE.stretch);
const typesOf = ({ board }, slot) => board.log.filter((event) => event.slot === slot).map(({ type }) => type);

test.each([
  ['two wheels over the line', 0.5, 0, 0],
  ['the inner wheels on the line', 0.99, 0, 0],
  ['all four past it', 1.01, 0, 1],
  ['sideways, with the rear wheels on the road', 1.5, Math.PI / 2, 0],
  ['sideways, with the rear wheels off it', 1.7, Math.PI / 2, 1],
  ['sideways, with the front wheels on the road', 1.9, -Math.PI / 2, 0],
])('whether a car is off the road: %s', (_, pastEdgeM, angleRad, off) => {
  const { headingRad } = spotAt(SPRINT, 0, 0);
  const at = (offsetM) => ({ segment: 0, distanceM: 0, offsetM });
  expect(offRoadSide(SPRINT, at(SPRINT.leftM[0] + pastEdgeM), headingRad + angleRad)).toBe(off);
  expect(offRoadSide(SPRINT, at(-SPRINT.rightM[0] - pastEdgeM), headingRad - angleRad)).toBe(off && -1);
});

test.each([1, 0.4])('cutting a chicane costs a driver of skill %d more than it gains', (skill) => {
  const [clean, cut] = [track, shortCut].map((seen) => soloRace(seen, { skill, laps: 2 }));
  const gainedMs = clean.timeMs - (cut.timeMs - cut.cutPenaltyMs);
  expect(clean).toMatchObject({ invalidLaps: [], cuts: [], cutPenaltyMs: 0 });
  expect(cut).toMatchObject({ invalidLaps: [0, 1], bestLapMs: null });
  expect(gainedMs).toBeGreaterThan(500);
  expect(cut.timeMs).toBeGreaterThan(clean.timeMs + gainedMs);
  expect(cut.cuts).toHaveLength(2);
  for (const each of cut.cuts) expect(Math.abs(each.gainedMs - gainedMs / 2)).toBeLessThan(500);
});

test.each([1, 0.4])('running wide and losing time spoils the lap, and costs a driver of skill %d no more', (skill) => {
  const wide = withRunOffAsRoad(SPRINT, { toM: SPRINT.lengthM / 2 });
  const [clean, off] = [SPRINT, wide].map((seen) => soloRace(seen, { skill }));
  expect(off.timeMs).toBeGreaterThan(clean.timeMs);
  expect(off).toMatchObject({ invalidLaps: [0], bestLapMs: null, cutPenaltyMs: 0 });
});

describe('a contact just before the same short cut', () => {
  /** A second car is put against the first as it is about to leave the road. */
  function penaltyMs(aheadM) {
    const setup = withLimits({ ...setupOf({ players: 2, track: CHICANE.source }), startTick: 1 });
    const alone = runRace(setup, [new BotDriver(shortCut, { seed: 1, skill: 1 }), { drive: () => 0 }]);
    const contactTick = alone.board.log.find(({ type }) => type === 'off').tick - 10;
    const race = new Race(setup);
    let touches = 0;
    race.touched = (_slot, other) => other >= 0 && touches++;
    const other = {
      drive([{ x, y, vx, vy, headingRad }]) {
        if (race.tick === contactTick) {
          const closing = 1 - 0.02 * Math.sign(aheadM);
          race.state.copyWithin(Car.STRIDE, 0, Car.STRIDE);
          const place = [x + aheadM * Math.cos(headingRad), y + aheadM * Math.sin(headingRad)];
          race.state.set([...place, vx * closing, vy * closing], Car.STRIDE);
        }
        if (race.tick === contactTick + 1) race.intervene({ type: 'retire', slot: 1, reason: 'surrendered' });
        return 0;
      },
    };
    runRace(setup, [new BotDriver(shortCut, { seed: 1, skill: 1 }), other], race);
    expect(touches).toBeGreaterThan(0);
    expect(typesOf(race, 0)).toContain('off');
    return race.board.scores[0].penaltyMs;
  }

  test('excuses a car that was hit from behind', () => expect(penaltyMs(-5.15)).toBe(0));
  test('does not excuse a car that ran into the one ahead', () => expect(penaltyMs(5.15)).toBeGreaterThan(0));
});

test('the driver is told in the tick in which the car leaves the road, and once a lap', () => {
  const race = new Race(withLimits({ ...setupOf({ players: 1 }), startTick: 0 }));
  const runAt = (offsetM) => {
    launch(race.state, SPRINT, 0, { distanceM: 10, offsetM });
    race.advance([packInput({ steer: 1 })]);
    return typesOf(race, 0);
  };
  const offM = SPRINT.leftM[3] + 2;
  expect([0, offM, 0, offM].map(runAt)).toEqual([[], ['off'], ['off'], ['off']]);
  expect(readPose(race.state, 0, createPose()).flags & Car.GONE).toBe(0);
});

test('a penalty changes the order of the finishers', () => {
  const board = new Scoreboard(withLimits(setupOf({ players: 2 })));
  board.apply({ type: 'cut', slot: 0, timeMs: 5000, gainedMs: 400, penaltyMs: 2000 });
  board.apply({ type: 'finish', slot: 0, timeMs: 20_000 });
  board.apply({ type: 'finish', slot: 1, timeMs: 21_000 });
  expect(board.results()).toMatchObject([
    { slot: 1, timeMs: 21_000, cutPenaltyMs: 0 },
    { slot: 0, timeMs: 22_000, cutPenaltyMs: 2000, lapsMs: [20_000] },
  ]);
});

test('a replay holds the cuts and verifies; without track limits the same drive is clean, and moves the same', () => {
  const plain = setupOf({ players: 1, track: CHICANE.source });
  const [free, limited] = [plain, withLimits(plain)].map((setup) => {
    const race = runRace(setup, [new BotDriver(shortCut, { seed: 1, skill: 1 })], new RecordedRace(setup));
    return decodeReplay(encodeReplay(race.replay()));
  });
  expect(limited.events.filter(({ type }) => type === 'cut')).toEqual([
    expect.objectContaining({ slot: 0, penaltyMs: limited.results[0].cutPenaltyMs }),
  ]);
  expect(verifyReplay(limited)).toEqual({ outcome: 'confirmed' });
  expect(free.events.map(({ type }) => type)).toEqual(['countdown', 'split', 'split', 'finish', 'end']);
  expect(free.results[0]).not.toHaveProperty('invalidLaps');
  expect(free.stateDigest).toBe(limited.stateDigest);
});

test.each(CIRCUITS.map((circuit) => [circuit.source.name, circuit]))('bots keep within limits at %s', (_, circuit) => {
  for (const how of [{ skill: 1 }, { skill: 0 }, { skill: 0.9, keyboard: true }]) {
    expect(soloRace(circuit, { ...how, laps: 2 })).toMatchObject({ status: 'finished', invalidLaps: [] });
  }
});
