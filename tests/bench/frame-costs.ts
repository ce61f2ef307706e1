// What the netcode costs a browser with a full grid, from the snapshots of a real race.

import { Playback } from '../../shared/engine/interpolation/playback.ts';
import { Prediction } from '../../shared/engine/prediction/prediction.ts';
import { SERVER } from '../../shared/net/outgoing.ts';
import { Baselines } from '../../shared/netcode/baselines.ts';
import { decodeSnapshot } from '../../shared/protocol/snapshot.ts';
import { createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { virtualRace } from '../support/virtual.ts';

const CARS = 16;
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
  const race = virtualRace({ players: 1, bots: CARS - 1, laps: 2 });
  const baselines = new Baselines();
  const snapshots = [];
  race.onSend = (from, { bytes }) => {
    const snapshot = from === SERVER && decodeSnapshot(bytes, baselines.at);
    if (snapshot) baselines.add(snapshot);
    if (snapshot && snapshot.tick > race.clientOf(0).setup.startTick) snapshots.push(snapshot);
  };
  race.run(35_000);

  const prediction = new Prediction(race.clientOf(0).track, snapshots[0], { slot: null, inputAt: () => 0 }, {});
  const replayMs = medianMs(snapshots.length, () => {
    for (const snapshot of snapshots) {
      prediction.restore(snapshot);
      prediction.runTo(snapshot.tick + REPLAY_TICKS);
    }
  });

  const states = snapshots.map((snapshot) => {
    prediction.restore(snapshot);
    return {
      timeMs: snapshot.tick * TICK_MS,
      cars: Array.from({ length: CARS }, (_, slot) => readPose(prediction.state, slot, createPose())),
    };
  });
  const out = createPose();
  const hermiteFrameMs = medianMs(states.length * FRAMES_PER_SNAPSHOT, () => {
    const playback = new Playback(CARS);
    for (const { timeMs, cars } of states) {
      playback.push(timeMs, cars, null, timeMs);
      for (let frame = 0; frame < FRAMES_PER_SNAPSHOT; frame++) {
        const nowMs = timeMs + (frame * 1000) / 120;
        const playheadMs = playback.buffer.playheadMs(nowMs);
        for (let slot = 1; slot < CARS; slot++) playback.draw(slot, playheadMs, nowMs, true, out);
      }
    }
  });
  return { hermiteFrameMs, replayMs };
}
