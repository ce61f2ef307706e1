import { Arrivals } from '../net/arrivals.ts';
import { OrderedInbox } from '../net/ordered-inbox.ts';
import { decodeEvents } from '../protocol/events.ts';
import { isOfHeat, Kind, kindOf } from '../protocol/header.ts';
import { encodeInputs } from '../protocol/inputs.ts';
import { decodeSnapshot, type Snapshot } from '../protocol/snapshot.ts';
import { encodeSurrender } from '../protocol/surrender.ts';
import { ArcadeView } from '../racing/arcade-view.ts';
import type { Driver, Frame, NetStats, Outgoing, RaceClient, Taps, ViewOptions } from '../racing/race-client.ts';
import { SERVER } from '../racing/race-client.ts';
import type { RaceEvent } from '../racing/rules/events.ts';
import { Scoreboard } from '../racing/rules/scoreboard.ts';
import type { RaceSetup } from '../racing/rules/setup.ts';
import { createPose, type Pose } from '../racing/sim/pose.ts';
import * as Car from '../racing/sim/state.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import { buildTrack } from '../racing/track/build.ts';
import type { Track } from '../racing/track/track.ts';
import { Baselines } from './baselines.ts';
import { eventFits, snapshotFits } from './plausible.ts';
import { Cockpit } from './predictor/cockpit.ts';
import { InputStream } from './predictor/input-stream.ts';
import { Picture } from './predictor/picture.ts';
import { FAST_PROBE_MS, Prober, SLOW_PROBE_MS } from './probing.ts';
import { POOR_LOSS_PCT, POOR_RTT_MS, POOR_SILENCE_MS, Trouble } from './trouble.ts';

/** A client with no input to send, such as a spectator, still acknowledges this often. */
const ACK_INTERVAL_MS = 50;
/** If no probe is answered for this long, the driver sets off on a guess. */
const PROBE_PATIENCE_MS = 1500;
const GUESSED_RTT_MS = 100;
/** An opponent whose inputs are missing for this long has a poor link. */
const POOR_INPUT_AGE_TICKS = 10;

/** A player's or a spectator's end of a race that the server simulates. */
export class Predictor implements RaceClient {
  readonly setup: RaceSetup;
  readonly track: Track;
  readonly slot: number | null;
  readonly board: Scoreboard;
  readonly view: ViewOptions = { prediction: true, smoothing: true, interpolation: false };
  taps: Taps = {};
  readonly #cockpit: Cockpit | null;
  readonly #prober: Prober;
  readonly #arcade: ArcadeView;
  readonly #inputs = new InputStream();
  readonly #baselines = new Baselines();
  readonly #arrivals = new Arrivals();
  readonly #trouble = new Trouble();
  readonly #events = new OrderedInbox<RaceEvent>((event) => {
    this.board.apply(event);
    this.#arcade.apply(event);
  });
  readonly #framePoses: Pose[];
  #picture: Picture | null = null;
  #startedAtMs: number | null = null;
  #snapshotAtMs = 0;
  #sentAtMs = Number.NEGATIVE_INFINITY;
  #frameAtMs = 0;
  #correctionM: number | null = null;
  #surrendering = false;
  #dropped = 0;

  constructor(setup: RaceSetup, { slot, driver }: { slot: number | null; driver: Driver }) {
    this.setup = setup;
    this.track = buildTrack(setup.track);
    this.slot = slot;
    this.board = new Scoreboard(setup);
    this.#prober = new Prober(setup.heat);
    this.#arcade = new ArcadeView(this.track, slot);
    this.#framePoses = setup.entrants.map(createPose);
    this.#cockpit = slot === null ? null : new Cockpit(this, slot, driver, this.#inputs, this.#arcade);
  }

  receive(from: number, bytes: Uint8Array, nowMs: number): void {
    if (from !== SERVER || !isOfHeat(bytes, this.setup.heat) || !this.#read(bytes, nowMs)) this.#dropped++;
  }

  advance(nowMs: number): Outgoing[] {
    const { heat, startTick } = this.setup;
    const out: Outgoing[] = [];
    const snapshot = this.#picture?.prediction.snapshot;
    this.#trouble.noteRunning(nowMs);
    this.#startedAtMs ??= nowMs;
    const settling = nowMs - this.#startedAtMs < startTick * TICK_MS;
    const probe = this.#prober.poll(settling ? FAST_PROBE_MS : SLOW_PROBE_MS, nowMs);
    if (probe) out.push({ to: SERVER, bytes: probe, reliable: false });
    if (this.#surrendering) out.push({ to: SERVER, bytes: encodeSurrender(heat), reliable: true });
    this.#surrendering = false;

    const sampled = this.#picture && this.#cockpit?.drive(this.#picture, nowMs);
    this.#picture?.advance(nowMs);
    if (sampled || nowMs - this.#sentAtMs >= ACK_INTERVAL_MS) {
      this.#sentAtMs = nowMs;
      const ack = snapshot ? { sequence: snapshot.sequence, heldMs: Math.max(nowMs - this.#snapshotAtMs, 0) } : null;
      const packet = { ack, eventCount: this.board.log.length, ...this.#inputs.unacknowledged() };
      out.push({ to: SERVER, bytes: encodeInputs(heat, packet), reliable: false });
    }
    return out;
  }

  frame(nowMs: number): Frame | null {
    const picture = this.#picture;
    if (!picture) return null;
    this.#frameAtMs = nowMs;
    const cars = this.#framePoses;
    const timeMs = picture.draw(nowMs, cars);
    const impacts = picture.takeImpacts();
    const isArcade = this.setup.rules === 'arcade';
    const rockets = isArcade ? this.#arcade.rockets(timeMs, nowMs, cars, impacts) : [];
    const drones = isArcade ? this.#arcade.drones(timeMs) : [];
    return { raceTimeMs: timeMs - this.setup.startTick * TICK_MS, cars, rockets, drones, impacts };
  }

  shownInputTick(slot: number): number {
    return this.#picture?.inputTick(slot, this.#frameAtMs) ?? -1;
  }

  clockMs(nowMs: number): number | null {
    return this.#prober.clock.timeMs(nowMs);
  }

  stats(nowMs: number): NetStats {
    const { rttMs } = this.#prober.clock;
    const { lossPct } = this.#arrivals;
    const buffer = this.#picture?.playback.buffer;
    const silent = buffer !== undefined && this.#arrivals.silenceMs(nowMs) > POOR_SILENCE_MS;
    if (silent || lossPct > POOR_LOSS_PCT || (rttMs ?? 0) > POOR_RTT_MS) this.#trouble.blameOwnLink(nowMs);
    return {
      rttMs,
      lossPct,
      updateHz: this.#arrivals.perS(nowMs),
      correctionM: this.#correctionM,
      bufferMs: buffer?.delayMs ?? 0,
      bufferedStates: buffer?.countAfter(buffer.playheadMs(nowMs)) ?? 0,
      dropped: this.#dropped,
      trouble: this.#trouble.verdict(nowMs),
      peers: [],
    };
  }

  surrender(): void {
    this.#surrendering = this.slot !== null;
  }

  #read(bytes: Uint8Array, nowMs: number): boolean {
    if (kindOf(bytes) === Kind.probeReply) return this.#prober.receive(bytes, nowMs);
    if (kindOf(bytes) === Kind.events) return this.#addEvents(decodeEvents(bytes));
    const snapshot = decodeSnapshot(bytes, this.#baselines.at);
    if (!snapshot || !snapshotFits(this, snapshot) || !this.#addEvents(snapshot.events)) return false;
    this.#arrivals.add(snapshot.sequence, nowMs);
    if (snapshot.tick > (this.#picture?.prediction.snapshot.tick ?? -1)) this.#adopt(snapshot, nowMs);
    return true;
  }

  #addEvents(events: readonly RaceEvent[] | null): boolean {
    if (!events?.every((event) => eventFits(this, event))) return false;
    for (const event of events) this.#events.add(event);
    return true;
  }

  #adopt(snapshot: Snapshot, nowMs: number): void {
    const { clock } = this.#prober;
    const outOfPatience = nowMs - (this.#startedAtMs ?? nowMs) > PROBE_PATIENCE_MS;
    const rttMs = clock.rttMs ?? (outOfPatience ? GUESSED_RTT_MS : null);
    this.#baselines.add(snapshot);
    this.#snapshotAtMs = nowMs;
    this.#arcade.forget(snapshot.tick);
    this.#noteTrouble(snapshot, nowMs);

    this.#correctionM = this.#picture?.reconcile(snapshot, nowMs) ?? null;
    this.#picture ??= new Picture(this, this.#inputs, snapshot, nowMs);
    if (this.#correctionM !== null) this.taps.corrected?.(this.#correctionM);
    const { learned } = this.taps;
    if (learned) for (const [slot, pose] of this.#picture.heard.entries()) learned(slot, snapshot.tick, pose);
    if (rttMs === null) return;
    clock.hint(snapshot.serverTimeMs, rttMs, nowMs);
    const clockMs = clock.timeMs(nowMs);
    if (this.slot === null || clockMs === null) return;
    if (this.#inputs.steer(snapshot, clockMs + rttMs / 2, this.view.prediction, nowMs)) this.#picture.resync();
  }

  #noteTrouble({ overloaded, cars }: Snapshot, nowMs: number): void {
    if (overloaded) this.#trouble.blameServer(nowMs);
    for (const [slot, { status }] of this.board.scores.entries()) {
      const starved = cars[slot * Car.STRIDE + Car.INPUT_AGE] >= POOR_INPUT_AGE_TICKS;
      if (!starved || status !== 'racing' || cars[slot * Car.STRIDE + Car.HOLD] > 0) continue;
      if (slot === this.slot) this.#trouble.blameOwnLink(nowMs);
      else this.#trouble.blameOpponent(slot, nowMs);
    }
  }
}
