// How far off opponents are drawn, p99: ours, against dead reckoning from the very states that each client has received.
import { createMotion } from '../../shared/engine/interpolation/motion.ts';
import { Playback } from '../../shared/engine/interpolation/playback.ts';
import { SETTLE_MS } from '../../shared/lab/screen-meter.ts';
import { metricsOf, poolTallies } from '../../shared/lab/tally.ts';
import { UPKEEP_BYTES_PER_S } from '../../shared/lab/wire-cost.ts';
import { meteredRace } from '../../shared/racing/lab/virtual-race.ts';
import { apartM, LIGHTS_MS, raceOptions } from '../support/virtual.ts';

const CARS = 8;
const LINK = { rttMs: 100, jitterMs: 10, lossPct: 2 };

export const p99 = (values) => Float64Array.from(values).sort()[Math.ceil(0.99 * values.length) - 1];

function runRace(seed, errors) {
  const { race, meter } = meteredRace(raceOptions({ players: CARS, laps: 2, seed, link: LINK }));
  const { truth } = meter;
  const { layout } = truth;
  const reckoners = race.screens.map(({ client }) => {
    const playback = new Playback(layout, []);
    client.taps.learned = (slot, tick, state) =>
      slot === 0 && playback.push(tick * layout.tickMs, state.slice(), null, race.time.nowMs);
    return playback;
  });

  const sightings = [];
  const measure = race.onFrame;
  race.onFrame = (screen, frame) => {
    const { slot: viewer, board } = screen.client;
    const { timeMs, raceTimeMs, cars } = frame;
    measure(screen, frame);
    if (raceTimeMs < SETTLE_MS || board.scores.some(({ status }) => status !== 'racing')) return;
    for (const [slot, { x, y }] of cars.entries()) {
      if (slot === viewer) continue;
      // To the same moment, on velocity and acceleration, and unsmoothed, which is in its favour.
      const baseline = createMotion();
      reckoners[viewer].locate(slot, timeMs, race.time.nowMs, baseline);
      sightings.push({ slot, timeMs, ours: { x, y }, baseline });
    }
  };
  race.time.runUntil(LIGHTS_MS);
  const bytesSoFar = () => race.network.traffic.reduce((sum, { upBytes, downBytes }) => sum + upBytes + downBytes, 0);
  const startBytes = bytesSoFar();
  while (!race.ended) race.time.runUntil(race.time.nowMs + 100);

  const actual = createMotion();
  for (const sighting of sightings) {
    if (truth.isRespawning(sighting.slot, sighting.timeMs) || !truth.locate(sighting.slot, sighting.timeMs, actual))
      continue;
    for (const side of ['ours', 'baseline']) errors[side].push(apartM(sighting[side], actual));
  }
  return {
    tally: meter.total(),
    bytesPerS:
      (1000 * (bytesSoFar() - startBytes)) / CARS / (race.time.nowMs - LIGHTS_MS) + 2 * UPKEEP_BYTES_PER_S.client,
  };
}

/** Also gives what the same races cost in traffic and in control. */
export function measureOpponentError(seeds = [1, 2, 3, 4, 5]) {
  const errors = { ours: [], baseline: [] };
  const races = seeds.map((seed) => runRace(seed, errors));
  const { lostControlPct, frozenFramePct } = metricsOf(poolTallies(races.map(({ tally }) => tally)));
  return {
    opponentErrorM: { ours: p99(errors.ours), baseline: p99(errors.baseline) },
    playerBytesPerS: races.reduce((sum, { bytesPerS }) => sum + bytesPerS, 0) / races.length,
    lostControlPct,
    frozenFramePct,
  };
}

if (import.meta.main) console.log(measureOpponentError());
