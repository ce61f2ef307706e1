// How far off opponents are drawn, p99: ours, against snapshot interpolation fed the same states at the same moments.
import { SnapshotInterpolation } from '@geckos.io/snapshot-interpolation';
import { GRID_MS } from '../../shared/lab/screen-meter.ts';
import { meteredRace } from '../../shared/racing/lab/virtual-race.ts';
import { createPose } from '../../shared/racing/sim/pose.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { apartM, LIGHTS_MS, raceOptions } from '../support/virtual.ts';

const CARS = 8;
const SEEDS = [1, 2, 3];

const p99 = (values) => Float64Array.from(values).sort()[Math.ceil(0.99 * values.length) - 1];

function raceErrors(seed, errors) {
  const { race, meter } = meteredRace(
    raceOptions({ players: CARS, laps: 2, seed, link: { rttMs: 100, jitterMs: 10, lossPct: 2 } }),
  );
  // The library reads the wall clock through this.
  SnapshotInterpolation.Now = () => race.time.nowMs;
  const libraries = race.screens.map(({ client }) => {
    // As its README advises: the server's rate, from which it sets its buffer.
    const library = new SnapshotInterpolation(30);
    let state = [];
    client.taps.learned = (slot, tick, { x, y }) => {
      if (state.push({ id: String(slot), x, y }) < CARS) return;
      library.snapshot.add({ id: String(tick), time: tick * TICK_MS, state });
      state = [];
    };
    return library;
  });

  const frames = [];
  race.onFrame = ({ client }, { raceTimeMs, cars }) => {
    if (raceTimeMs < GRID_MS || client.board.scores.some(({ status }) => status !== 'racing')) return;
    const theirs = libraries[client.slot].calcInterpolation('x y')?.state;
    // A frame for which the library has nothing is left out, in its favour.
    frames.push({
      viewer: client.slot,
      timeMs: raceTimeMs + LIGHTS_MS,
      ours: cars.map(({ x, y }) => ({ x, y })),
      baseline: theirs ?? [],
    });
  };
  while (!race.ended) race.time.runUntil(race.time.nowMs + 1000);

  const pose = createPose();
  for (const frame of frames) {
    for (const side of ['ours', 'baseline']) {
      for (const [slot, drawn] of frame[side].entries()) {
        if (slot !== frame.viewer) errors[side].push(apartM(drawn, meter.truePose(slot, frame.timeMs, pose)));
      }
    }
  }
}

export function measureOpponentError() {
  const errors = { ours: [], baseline: [] };
  for (const seed of SEEDS) raceErrors(seed, errors);
  return { ours: p99(errors.ours), baseline: p99(errors.baseline) };
}
