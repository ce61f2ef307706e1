import { length } from '../../math/scalar.ts';
import { Smoother } from '../../net/smoother.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import type { Impact, ViewOptions } from '../../racing/race-client.ts';
import type { RaceSetup } from '../../racing/rules/setup.ts';
import { copyPose, createPose, type Pose, readPose } from '../../racing/sim/pose.ts';
import { HOLD, STRIDE } from '../../racing/sim/state.ts';
import { TICK_MS } from '../../racing/sim/time.ts';
import { impactOf, Touches } from '../../racing/touches.ts';
import type { Track } from '../../racing/track/track.ts';
import { Playback } from '../playback.ts';
import type { InputStream } from './input-stream.ts';
import { Prediction } from './prediction.ts';

/** With nothing to predict, the simulation still runs up to the next snapshot, to find the contacts in between. */
const CONTACT_SEARCH_TICKS = 2;
/** Nobody is looking if more than this pile up. */
const MAX_IMPACTS = 32;

const scratch = createPose();

/** Turns a server's snapshots into the cars on one screen: each is predicted, interpolated, or as it was last heard. */
export class Picture {
  readonly prediction: Prediction;
  readonly playback: Playback;
  readonly #startTick: number;
  readonly #slot: number | null;
  readonly #view: ViewOptions;
  readonly #inputs: InputStream;
  readonly #cars: { smoother: Smoother; before: Pose }[];
  #heard: readonly Pose[] = [];
  #impacts: Impact[] = [];

  constructor(
    client: { setup: RaceSetup; track: Track; slot: number | null; view: ViewOptions },
    inputs: InputStream,
    first: Snapshot,
    nowMs: number,
  ) {
    const { setup, track, slot } = client;
    const touches = new Touches();
    const touched = (car: number, other: number, x: number, y: number, impulseNs: number) => {
      if (!touches.begins(car, other, this.prediction.tick) || this.#impacts.length >= MAX_IMPACTS) return;
      this.#impacts.push(impactOf(car, other, x, y, impulseNs));
    };
    this.#startTick = setup.startTick;
    this.#slot = slot;
    this.#view = client.view;
    this.#inputs = inputs;
    this.#cars = setup.entrants.map(() => ({ smoother: new Smoother(), before: createPose() }));
    this.prediction = new Prediction(track, first, { slot, inputAt: inputs.inputAt }, { touched });
    this.playback = new Playback(setup.entrants.length);
    this.#remember(nowMs);
  }

  /** The cars as the newest snapshot has them. */
  get heard(): readonly Pose[] {
    return this.#heard;
  }

  /**
   * Restores every car from a snapshot and replays to the tick that had been reached.
   * Returns how far that moved the own car, or null if it was not being predicted or has respawned.
   */
  reconcile(snapshot: Snapshot, nowMs: number): number | null {
    const { prediction } = this;
    const { tick, snapshot: last } = prediction;
    const timelineMs = this.#timelineMs(nowMs);
    const drawnMs = timelineMs === null ? null : prediction.momentMs(timelineMs);
    if (drawnMs !== null) for (const [slot, { before }] of this.#cars.entries()) prediction.pose(slot, drawnMs, before);
    prediction.restore(snapshot);
    this.#remember(nowMs);
    if (drawnMs === null || tick < snapshot.tick) {
      this.resync();
      return null;
    }

    prediction.runTo(tick);
    let correctionM = null;
    for (const [slot, { smoother, before }] of this.#cars.entries()) {
      const hold = slot * STRIDE + HOLD;
      if (snapshot.tick > this.#startTick && snapshot.cars[hold] > last.cars[hold]) {
        smoother.reset();
        continue;
      }
      const after = prediction.pose(slot, drawnMs, scratch);
      smoother.absorb(before, after, nowMs);
      if (slot === this.#slot) correctionM = length(after.x - before.x, after.y - before.y);
    }
    return correctionM;
  }

  /** The cars are drawn where they are, with no glide from where they were. */
  resync(): void {
    for (const { smoother } of this.#cars) smoother.reset();
  }

  /** Simulates as far as the next frame needs. */
  advance(nowMs: number): void {
    const { prediction } = this;
    const timelineMs = this.#timelineMs(nowMs);
    if (timelineMs === null) prediction.runTo(prediction.snapshot.tick + CONTACT_SEARCH_TICKS);
    else prediction.runTo(Math.floor(timelineMs / TICK_MS) + 1);
  }

  /** Fills `out`, and returns the moment for which the own car is drawn. */
  draw(nowMs: number, out: readonly Pose[]): number {
    const { smoothing } = this.#view;
    const timelineMs = this.#timelineMs(nowMs);
    const playheadMs = this.playback.buffer.playheadMs(nowMs);
    for (let slot = 0; slot < out.length; slot++) {
      if (this.#isInterpolated(slot)) this.playback.draw(slot, playheadMs, nowMs, smoothing, out[slot]);
      else if (timelineMs === null) copyPose(this.#heard[slot], out[slot]);
      else {
        this.prediction.pose(slot, timelineMs, out[slot]);
        if (smoothing) this.#cars[slot].smoother.apply(out[slot], nowMs);
      }
    }
    if (this.#slot === null) return playheadMs;
    return timelineMs === null ? this.prediction.snapshot.tick * TICK_MS : this.prediction.momentMs(timelineMs);
  }

  /** The newest tick of a car's own inputs that goes into drawing it now. */
  inputTick(slot: number, nowMs: number): number {
    const { playback, prediction } = this;
    if (this.#isInterpolated(slot))
      return Math.round(playback.sourceMs(playback.buffer.playheadMs(nowMs)) / TICK_MS) - 1;
    return this.#timelineMs(nowMs) === null ? prediction.snapshot.tick - 1 : prediction.knownInputTick(slot);
  }

  takeImpacts(): Impact[] {
    const impacts = this.#impacts;
    this.#impacts = [];
    return impacts;
  }

  #timelineMs(nowMs: number): number | null {
    return this.#view.prediction ? this.#inputs.timelineMs(nowMs) : null;
  }

  #isInterpolated(slot: number): boolean {
    return this.#slot === null || (this.#view.interpolation && slot !== this.#slot);
  }

  /** Call it while the prediction holds the snapshot's own state. */
  #remember(nowMs: number): void {
    const { playback, prediction } = this;
    const inUse = this.#slot === null || this.#view.interpolation;
    this.#heard = this.#cars.map((_, slot) => readPose(prediction.state, slot, createPose()));
    playback.push(prediction.tick * TICK_MS, this.#heard, inUse ? playback.buffer.playheadMs(nowMs) : null, nowMs);
  }
}
