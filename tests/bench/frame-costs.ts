// What the netcode costs a browser with a full grid, from the states of a real race.
import { FrameBuffer } from '../../shared/engine/frame-buffer.ts';
import { Playback } from '../../shared/engine/interpolation/playback.ts';
import { Layout } from '../../shared/engine/layout.ts';
import { Prediction } from '../../shared/engine/prediction/prediction.ts';
import { raceGame } from '../../shared/racing/game.ts';
import { setupOf, virtualRace } from '../support/virtual.ts';

const GRID = { players: 1, bots: 15, laps: 2 };
const REPLAY_TICKS = 9;
const FRAMES_PER_SNAPSHOT = 4;
const ROUNDS = 7;

function medianMs(count, run) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const before = process.threadCpuUsage();
    for (let repeat = 0; repeat < 5; repeat++) run();
    const { user, system } = process.threadCpuUsage(before);
    return (user + system) / 1000 / (5 * count);
  });
  return rounds.sort((a, b) => a - b)[ROUNDS >> 1];
}

export function measureFrameCosts() {
  const setup = setupOf(GRID);
  const game = raceGame(setup);
  const layout = new Layout(game);
  const snapshots = [];
  const onTick = (tick, state, inputs) => {
    if (tick % 2 !== 0 || tick <= setup.startTick) return;
    const wire = new Int32Array(layout.fields.length);
    layout.grid.toWire(state, wire);
    snapshots.push({ tick, wire, state: state.slice(), inputs: inputs.slice() });
  };
  virtualRace({ ...GRID, server: { onTick } }).run(35_000);

  let [newest] = snapshots;
  const prediction = new Prediction(game, layout, newest, (player) => newest.inputs[player]);
  const replayMs = medianMs(snapshots.length, () => {
    for (newest of snapshots) {
      prediction.rollBack(newest);
      prediction.runTo(newest.tick + REPLAY_TICKS);
    }
  });

  const out = new FrameBuffer(layout, []);
  const hermiteFrameMs = medianMs(snapshots.length * FRAMES_PER_SNAPSHOT, () => {
    const playback = new Playback(layout, [...layout.bodies.keys()]);
    for (const { tick, state } of snapshots) {
      const timeMs = tick * layout.tickMs;
      playback.push(timeMs, state, null, timeMs);
      for (let frame = 0; frame < FRAMES_PER_SNAPSHOT; frame++) {
        const nowMs = timeMs + (frame * 1000) / 120;
        const playheadMs = playback.buffer.playheadMs(nowMs);
        for (let slot = 1; slot < layout.bodies.length; slot++) playback.draw(slot, playheadMs, nowMs, true, out);
      }
    }
  });
  return { hermiteFrameMs, replayMs };
}
