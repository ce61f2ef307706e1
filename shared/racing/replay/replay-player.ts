import { motionAt } from '../../engine/interpolation/motion.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import { ArcadeView } from '../arcade-view.ts';
import type { Frame } from '../frame.ts';
import { Scoreboard } from '../rules/scoreboard.ts';
import { RACING_TOLERANCE_M } from '../sim/car.ts';
import { copyPose, createPose, type Pose } from '../sim/pose.ts';
import { TICK_MS } from '../sim/time.ts';
import { impactOf } from '../touches.ts';
import { buildTrack } from '../track/build.ts';
import { nodeAt } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import { POSE_COLUMNS, POSE_TICKS, type Replay } from './format.ts';
import { ReplayError, TableReader } from './reader.ts';

const ROW_MS = POSE_TICKS * TICK_MS;
/** A longer move is a seek, which shows none of the sparks on the way. */
const MAX_PLAY_STEP_MS = 500;

/** Plays a stored race from its poses and events, so it needs no physics of any version. Times count from the lights. */
export class ReplayPlayer {
  readonly replay: Replay;
  readonly track: Track;
  readonly startMs: number;
  readonly endMs: number;
  /** Row after row, car after car. */
  readonly #columns: Int32Array;
  readonly #rows: number;
  readonly #cars: Pose[];
  #board: Scoreboard;
  #arcade: ArcadeView;
  #shownMs = 0;

  /** Throws a `ReplayError` if the poses are damaged. */
  constructor(replay: Replay) {
    const { setup, ticks, poses } = replay;
    const cars = setup.entrants.length;
    this.replay = replay;
    this.track = buildTrack(setup.track);
    this.#rows = Math.floor(ticks / POSE_TICKS) + 1;
    if (this.#rows * cars > 8 * poses.length) throw new ReplayError('The replay is damaged: it has too few poses.');
    this.#columns = new Int32Array(this.#rows * cars * POSE_COLUMNS.length);
    const table = new TableReader(
      poses,
      cars,
      POSE_COLUMNS.map(({ order }) => order),
    );
    for (let i = 0; i < this.#rows * cars; i++) this.#columns.set(table.next(i % cars), i * POSE_COLUMNS.length);
    this.startMs = -setup.startTick * TICK_MS;
    this.endMs = this.startMs + ticks * TICK_MS;
    this.#cars = setup.entrants.map(createPose);
    this.#board = new Scoreboard(setup);
    this.#arcade = new ArcadeView(this.track, null);
  }

  /** As it stood at the last frame. */
  get board(): Scoreboard {
    return this.#board;
  }

  /** Any moment may follow any other. */
  frame(raceTimeMs: number): Frame {
    const timeMs = clamp(raceTimeMs, this.startMs, this.endMs) - this.startMs;
    const tick = timeMs / TICK_MS;
    const fromTick = this.#shownMs / TICK_MS;
    const isPlaying = timeMs >= this.#shownMs && timeMs - this.#shownMs <= MAX_PLAY_STEP_MS;
    this.#applyEvents(tick, tick < fromTick);
    this.#shownMs = timeMs;

    const row = Math.min(Math.floor(timeMs / ROW_MS) + 1, this.#rows - 1);
    const [from, to] = [this.#row(Math.max(row - 1, 0)), this.#row(row)];
    const spanS = (to.timeMs - from.timeMs) / 1000;
    const elapsedS = (timeMs - from.timeMs) / 1000;
    const cars = this.#cars;
    for (const [slot, pose] of cars.entries()) {
      const span = { from: from.state[slot], to: to.state[slot], spanS };
      copyPose(elapsedS < spanS ? span.from : span.to, pose);
      motionAt(span, elapsedS, RACING_TOLERANCE_M, pose);
      if (elapsedS < spanS) pose.steerRad = lerp(span.from.steerRad, span.to.steerRad, elapsedS / spanS);
    }
    const impacts = this.replay.contacts
      .filter((contact) => contact.tick >= fromTick && contact.tick < tick)
      .map(({ slot, other, x, y, impulseNs }) => impactOf(slot, other, x, y, impulseNs));
    const rockets = this.#arcade.rockets(timeMs, timeMs, cars, impacts);
    const drones = this.#arcade.drones(timeMs);
    return { raceTimeMs: timeMs + this.startMs, cars, rockets, drones, impacts: isPlaying ? impacts : [] };
  }

  #applyEvents(tick: number, afresh: boolean): void {
    const { setup, events } = this.replay;
    if (afresh) {
      this.#board = new Scoreboard(setup);
      this.#arcade = new ArcadeView(this.track, null);
    }
    // The last tick's events must not be lost to rounding.
    for (let id = this.#board.log.length; events[id]?.tick <= tick + 1e-6; id++) {
      this.#board.apply(events[id]);
    }
    this.#arcade.follow(this.#board.log, tick * TICK_MS);
  }

  #row(row: number): { timeMs: number; state: Pose[] } {
    const state = this.#cars.map((_, slot) => {
      const pose = createPose();
      const at = (row * this.#cars.length + slot) * POSE_COLUMNS.length;
      for (const [i, { key, unit }] of POSE_COLUMNS.entries()) {
        if (key === 'stunned') pose.stunned = this.#columns[at + i] !== 0;
        else pose[key] = this.#columns[at + i] * unit;
      }
      pose.segment = nodeAt(this.track, pose.segment);
      return pose;
    });
    return { timeMs: row * ROW_MS, state };
  }
}
