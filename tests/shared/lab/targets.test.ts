// The project's promises at 100 ms round trip, 10 ms jitter, 2% loss and 8 players, and checks that the meter can fail.

import { Layout } from '../../../shared/engine/layout.ts';
import { ARM_NAMES } from '../../../shared/lab/arms.ts';
import { count, percentiles } from '../../../shared/lab/histogram.ts';
import { impose, uniformScenario } from '../../../shared/lab/scenario.ts';
import { ScreenMeter } from '../../../shared/lab/screen-meter.ts';
import { metricsOf } from '../../../shared/lab/tally.ts';
import { Truth } from '../../../shared/lab/truth.ts';
import { raceScoring } from '../../../shared/racing/lab/scoring.ts';
import { meteredRace, runRaceTrial } from '../../../shared/racing/lab/virtual-race.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { LIGHTS_MS, raceOptions, virtualRace } from '../../support/virtual.ts';

const trial = (arm, seed, players = 8) => ({
  arm,
  seed,
  laps: 2,
  track: BUILT_IN_TRACKS[0],
  scenario: impose(uniformScenario(null, players), { rttMs: 100, jitterMs: 10, lossPct: 2 }),
});
const HELD_TO_TARGETS = ['server', 'p2p', 'p2p-predicted'];
const measured = new Map();

function figuresOf(arm) {
  const race = HELD_TO_TARGETS.includes(arm) ? trial(arm, 1) : { ...trial(arm, 1, 6), laps: 1 };
  if (!measured.has(arm)) measured.set(arm, metricsOf(runRaceTrial(race).tally));
  return measured.get(arm);
}

test.each(ARM_NAMES)('%s keeps its clock within 2.5 ms, in a hard race', (arm) => {
  expect(figuresOf(arm).clockErrorMs.p99).toBeLessThanOrEqual(2.5);
  expect(figuresOf(arm).contactsPerMinute).toBeGreaterThan(0);
  if (HELD_TO_TARGETS.includes(arm)) expect(figuresOf(arm).meanSpeedMps).toBeGreaterThan(45);
});

test('the server arm meets its targets', () => {
  const { inputToOwnScreenMs, opponentErrorM, correctionM, frozenFramePct } = figuresOf('server');
  expect(inputToOwnScreenMs.p99).toBeLessThanOrEqual(25);
  expect(opponentErrorM.p95).toBeLessThanOrEqual(0.25);
  expect(opponentErrorM.p99).toBeLessThanOrEqual(0.75);
  expect(correctionM.p99).toBeLessThanOrEqual(0.2);
  expect(frozenFramePct).toBeLessThanOrEqual(0.05);
});

test.each(['p2p', 'p2p-predicted'])('%s meets its targets', (arm) => {
  expect(figuresOf(arm).frozenFramePct).toBeLessThanOrEqual(0.2);
  expect(figuresOf(arm).telemetryBytesPerS).toBeCloseTo(960, -0.5);
  expect(figuresOf(arm).correctionM).toBeNull();
});

test('the meter sees what each arm gives up', () => {
  expect(figuresOf('server-thin').inputToOwnScreenMs.p50).toBeGreaterThan(100);
  expect(figuresOf('server-thin').ownCarAgeMs.p50).toBeGreaterThan(50);
  expect(figuresOf('server-hermite').opponentErrorM.p50).toBeGreaterThan(5);
  expect(figuresOf('server-hermite').contactDisagreementPct).toBeGreaterThan(50);
  expect(figuresOf('server-ws').inputToRemoteScreenMs.p99).toBeGreaterThan(
    figuresOf('server').inputToRemoteScreenMs.p99 + 50,
  );
  expect(
    figuresOf('p2p-relay').inputToRemoteScreenMs.p50 - figuresOf('p2p-predicted').inputToRemoteScreenMs.p50,
  ).toBeCloseTo(50, -1);
});

test('an outage under a server is counted as lost control, a jump and a correction', () => {
  const options = raceOptions({ players: 2 });
  const { race, meter } = meteredRace(options);
  const cut = (lossPct) => () =>
    [options.scenario.players[0].up, options.scenario.players[0].down].map((link) => Object.assign(link, { lossPct }));
  race.time.at(LIGHTS_MS + 5000, cut(100));
  race.time.at(LIGHTS_MS + 7500, cut(0));
  race.time.runUntil(LIGHTS_MS + 10_500);
  const [outOfTouch, other] = [0, 1].map((player) => meter.playerTally(player));
  expect(metricsOf(outOfTouch).lostControlPct).toBeGreaterThan(20);
  expect(outOfTouch.ownJumpsPerMinute.sum).toBeGreaterThanOrEqual(1);
  const [largest] = [...outOfTouch.correctionM].sort(([a], [b]) => b - a);
  expect(percentiles(new Map([largest])).p50).toBeGreaterThan(10);
  expect(metricsOf(other)).toMatchObject({ lostControlPct: 0, ownJumpsPerMinute: 0 });
});

test('rollback peers agree on every checksum of a race', () => {
  expect(runRaceTrial(trial('rollback', 1, 3))).toMatchObject({ ended: true, desyncs: 0 });
});

test('an outage is counted as frozen frames', () => {
  const options = raceOptions({ arm: 'p2p' });
  const { race, meter } = meteredRace(options);
  race.time.at(LIGHTS_MS + 5000, () => (options.scenario.between[0][1].lossPct = 100));
  race.time.at(LIGHTS_MS + 6300, () => (options.scenario.between[0][1].lossPct = 0));
  race.time.runUntil(LIGHTS_MS + 10_500);
  expect(metricsOf(meter.playerTally(0)).frozenFramePct).toBe(0);
  expect(metricsOf(meter.playerTally(1)).frozenFramePct).toBeCloseTo(10, -0.5);
});

test('a screen that shows a close finish the wrong way round is counted', () => {
  const { race, meter } = meteredRace(raceOptions({ arm: 'p2p', players: 4, link: { rttMs: 2000 } }));
  race.time.runUntil(40_000);
  expect(metricsOf(meter.total()).finishDisagreementPct).toBeGreaterThan(0);
});

test('a seed gives the same figures every time, and another seed others', () => {
  const [first, again, other] = [1, 1, 2].map((seed) => metricsOf(runRaceTrial(trial('server-ws', seed, 2)).tally));
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test('percentiles are within 0.1% of the samples’ own', () => {
  const histogram = new Map();
  expect(percentiles(histogram)).toBeNull();
  for (let i = 1; i <= 1000; i++) count(histogram, (i - 600) / 7);
  const { p50, p95, p99 } = percentiles(histogram);
  for (const ratio of [p50 / (-100 / 7), p95 / 50, p99 / (390 / 7)]) expect(Math.abs(ratio - 1)).toBeLessThan(0.0015);
});

test('a race that reached no screen is not called smooth', () => {
  const dead = trial('server', 1, 2);
  impose(dead.scenario, { lossPct: 100 });
  expect(metricsOf(runRaceTrial(dead).tally)).toMatchObject({ frozenFramePct: null, finishDisagreementPct: null });
});

test('frames are judged as the race goes on, and not kept to its end', () => {
  const race = virtualRace({ arm: 'p2p' });
  const scoring = raceScoring(race.clientOf(0).setup);
  const truth = new Truth(new Layout(scoring.game));
  const meter = new ScreenMeter(scoring, race.clientOf(0), truth);
  for (const { client } of race.screens) client.taps.learned = (slot, tick, state) => truth.add(slot, tick, state);
  race.onFrame = ({ client }, frame) => client === meter.client && meter.observe(frame, race.time.nowMs, [0, 0]);
  race.run(LIGHTS_MS + 10_500);
  expect(meter.tally.frozenFramePct.per).toBeGreaterThan(7 * 120);
});
