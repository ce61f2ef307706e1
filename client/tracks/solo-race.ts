// One car under a race's own rules and physics, with no server.
import { motionAt } from '../../shared/engine/interpolation/motion.ts';
import { clamp } from '../../shared/math/scalar.ts';
import type { Driver, Frame, Impact } from '../../shared/racing/frame.ts';
import { Race } from '../../shared/racing/rules/race.ts';
import { type Entrant, MAX_LAPS } from '../../shared/racing/rules/setup.ts';
import { RACING_TOLERANCE_M } from '../../shared/racing/sim/car.ts';
import { copyPose, createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { TICK_MS, TICKS_PER_S } from '../../shared/racing/sim/time.ts';
import { impactOf, Touches } from '../../shared/racing/touches.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';

/** A longer gap between frames, as in a hidden tab, is a pause. */
const LONGEST_FRAME_MS = 500;

export class SoloRace {
  readonly race: Race;
  readonly #driver: Driver;
  readonly #poses = { from: createPose(), to: createPose(), shown: createPose() };
  #impacts: Impact[] = [];
  #elapsedMs = 0;
  #lastFrameAtMs = Infinity;

  constructor(track: TrackSource, entrant: Entrant, driver: Driver) {
    const race = new Race({
      heat: 1,
      track,
      laps: MAX_LAPS,
      rules: 'classic',
      entrants: [entrant],
      startTick: TICKS_PER_S,
    });
    const touches = new Touches();
    race.touched = (slot, other, x, y, impulseNs) => {
      if (touches.begins(slot, other, race.tick)) this.#impacts.push(impactOf(slot, other, x, y, impulseNs));
    };
    this.race = race;
    this.#driver = driver;
    copyPose(readPose(race.state, 0, this.#poses.to), this.#poses.from);
  }

  /** Runs the ticks that are due, and gives the car between the last two. */
  frame(nowMs: number): Frame {
    const { race } = this;
    const { from, to, shown } = this.#poses;
    this.#elapsedMs += clamp(nowMs - this.#lastFrameAtMs, 0, LONGEST_FRAME_MS);
    this.#lastFrameAtMs = nowMs;
    this.#impacts = [];
    while (race.tick * TICK_MS <= this.#elapsedMs) {
      race.advance([this.#driver(nowMs - (this.#elapsedMs - race.tick * TICK_MS), [to], 0, [])]);
      copyPose(to, from);
      readPose(race.state, 0, to);
    }
    const sinceS = (this.#elapsedMs - (race.tick - 1) * TICK_MS) / 1000;
    motionAt({ from, to, spanS: TICK_MS / 1000 }, sinceS, RACING_TOLERANCE_M, copyPose(to, shown));
    const raceTimeMs = this.#elapsedMs - race.setup.startTick * TICK_MS;
    return { raceTimeMs, cars: [shown], rockets: [], drones: [], impacts: this.#impacts };
  }
}
