import { released, wantsRespawn } from '../sim/input.ts';
import { respawn } from '../sim/placement.ts';
import * as Car from '../sim/state.ts';
import { STEPS_PER_TICK, TICK_MS, TICKS_PER_S } from '../sim/time.ts';
import type { Track } from '../track/track.ts';
import type { EventPayload, Retirement } from './events.ts';
import { PaceLog } from './pace-log.ts';
import { Progress } from './progress.ts';
import { SECTORS } from './scoreboard.ts';
import type { RaceSetup } from './setup.ts';
import { CutJudge, offRoadSide } from './track-limits.ts';

/** Longer than a tab may be hidden, or a connection down, without losing the car. */
export const IDLE_TICKS = 45 * TICKS_PER_S;
/** A respawn goes backwards, so that it can never pass a car or a gate. */
const RESPAWN_BACK_M = 4;
/** The car stands for this long, which is also how a client tells a respawn from a correction. */
const RESPAWN_HOLD_TICKS = TICKS_PER_S / 2;
/** Then it gathers speed as a ghost, and cannot respawn again. */
const RESPAWN_GHOST_TICKS = 3 * TICKS_PER_S;
/** More than a car covers in a tick. This near a gate it is followed at every step, for an exact time. */
const NEAR_GATE_M = 5;

export interface StewardContext {
  setup: RaceSetup;
  track: Track;
  state: Car.SimState;
  announce(payload: EventPayload): void;
  /** Whether the car overlaps no other. */
  isClear(slot: number): boolean;
}

/** Applies a race's rules to one car. The server has a steward for every car, and a peer for its own. */
export class Steward {
  readonly progress: Progress;
  /** Nobody is driving, so the car is a ghost. */
  away = false;
  /** The driver cannot react in time, so the car must not hinder others. */
  lagging = false;
  /** The current lap has been announced as off the road. */
  lapSpoiled = false;
  protected readonly context: StewardContext;
  protected readonly slot: number;
  protected isRacing = true;
  protected alwaysGhost = false;
  protected respawnPauseTicks = RESPAWN_GHOST_TICKS;
  readonly #cuts: CutJudge | null;
  #offCourse = false;
  #respawnedTick = -Infinity;
  #activeTick: number;

  constructor(context: StewardContext, slot: number) {
    this.context = context;
    this.slot = slot;
    this.#activeTick = context.setup.startTick;
    this.progress = new Progress(context.track, context.state, slot);
    const { trackLimits, timed } = context.setup;
    this.#cuts =
      trackLimits && !timed
        ? new CutJudge(context.track, new PaceLog(context.track, trackLimits), slot, context.announce)
        : null;
  }

  get racing(): boolean {
    return this.isRacing;
  }

  /** Call it after each step of the tick that began at `tick`. */
  afterStep(tick: number, step: number): void {
    const { progress } = this;
    if (step < STEPS_PER_TICK - 1 && progress.nextGateM - progress.distanceM > NEAR_GATE_M) return;
    const { setup, state } = this.context;
    if (Car.hasFlag(state, this.slot, Car.GONE)) return;
    const timeMs = progress.follow((tick + (step + 1) / STEPS_PER_TICK - setup.startTick) * TICK_MS);
    if (timeMs === 'skipped') this.#offCourse = true;
    if (typeof timeMs === 'number' && this.isRacing) this.passGate(timeMs);
  }

  /** Another car touched this one at (x, y), in the tick that began at `tick`. */
  noteContact(tick: number, x: number, y: number): void {
    this.#cuts?.noteContact(this.context.state, x, y, this.#raceTimeMs(tick));
  }

  /** Call it when the state has reached `tick`. */
  afterTick(tick: number): void {
    const { setup, state } = this.context;
    const slot = this.slot;
    if (Car.hasFlag(state, slot, Car.GONE)) return;
    const input = state[slot * Car.STRIDE + Car.INPUT];
    if (setup.trackLimits && this.isRacing && tick > setup.startTick && !this.#offCourse) this.#checkLimits(tick);
    const mayRespawn = tick > setup.startTick && tick >= this.#respawnedTick + this.respawnPauseTicks;
    if (this.#offCourse || (mayRespawn && wantsRespawn(input))) this.putBack(tick);

    const gathersSpeed = tick < this.#respawnedTick + RESPAWN_GHOST_TICKS;
    this.#setContactFlag(Car.GHOST, this.alwaysGhost || this.away || !this.isRacing || gathersSpeed);
    this.#setContactFlag(Car.LAGGING, this.lagging);

    if (input !== released(input)) this.#activeTick = Math.max(this.#activeTick, tick);
    if (tick - this.#activeTick >= IDLE_TICKS) this.retire('idle');
  }

  /** Takes over a race that another steward began. The car cannot be past a gate that is not on record. */
  resume(gatesPassed: number, lastSeenM: number | null, tick: number): void {
    const { progress } = this;
    if (gatesPassed > 0) progress.distanceM = (gatesPassed * this.context.track.lengthM) / SECTORS;
    progress.gatesPassed = gatesPassed;
    progress.distanceM = Math.min(lastSeenM ?? progress.distanceM, progress.nextGateM);
    this.#activeTick = tick;
  }

  /** Stands the car on the road, a little behind where it had come to. */
  putBack(tick: number): void {
    this.respawnAt(this.progress.distanceM - RESPAWN_BACK_M, tick);
  }

  /** Does nothing to a car that has finished or retired already. */
  retire(reason: Retirement): void {
    if (!this.isRacing) return;
    this.withdraw();
    this.context.announce({ type: 'retire', slot: this.slot, reason, distanceM: Math.floor(this.progress.distanceM) });
  }

  /** Takes the car off the track, with no announcement. */
  withdraw(): void {
    this.isRacing = false;
    Car.setFlag(this.context.state, this.slot, Car.GONE, true);
  }

  protected passGate(timeMs: number): void {
    const { setup, announce } = this.context;
    const laps = this.progress.gatesPassed / SECTORS;
    const endsLap = Number.isInteger(laps);
    if (endsLap) this.lapSpoiled = false;
    this.isRacing = laps < setup.laps;
    if (!this.isRacing) this.#cuts?.settle(this.progress.distanceM);
    announce({ type: !this.isRacing ? 'finish' : endsLap ? 'lap' : 'split', slot: this.slot, timeMs });
  }

  /** Stands the car on the centre line. */
  protected place(distanceM: number): void {
    this.progress.distanceM = distanceM;
    respawn(this.context.state, this.context.track, this.slot, distanceM);
  }

  protected respawnAt(distanceM: number, tick: number): void {
    const { setup, state } = this.context;
    this.place(distanceM);
    state[this.slot * Car.STRIDE + Car.HOLD] = Math.max(RESPAWN_HOLD_TICKS, setup.startTick - tick);
    Car.setFlag(state, this.slot, Car.GHOST, true);
    this.#respawnedTick = tick;
    this.#activeTick = Math.max(this.#activeTick, tick);
    this.#offCourse = false;
  }

  #raceTimeMs(tick: number): number {
    return (tick - this.context.setup.startTick) * TICK_MS;
  }

  #checkLimits(tick: number): void {
    const { track, state, announce } = this.context;
    const { place, distanceM, gatesPassed } = this.progress;
    const side = offRoadSide(track, place, state[this.slot * Car.STRIDE + Car.HEADING]);
    // A timed session's run-up is part of no lap.
    if (side !== 0 && !this.lapSpoiled && gatesPassed >= 0) {
      this.lapSpoiled = true;
      announce({ type: 'off', slot: this.slot });
    }
    this.#cuts?.follow(state, distanceM, side, this.#raceTimeMs(tick));
  }

  /** The flag comes off only when the car is clear of others, so that it never turns solid inside one. */
  #setContactFlag(flag: number, on: boolean): void {
    const { state, isClear } = this.context;
    const slot = this.slot;
    if (on !== Car.hasFlag(state, slot, flag) && (on || isClear(slot))) Car.setFlag(state, slot, flag, on);
  }
}
