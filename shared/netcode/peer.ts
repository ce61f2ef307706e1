import { isOfHeat } from '../protocol/header.ts';
import { TELEMETRY_BYTES } from '../protocol/telemetry.ts';
import type { Driver, Frame, NetStats, Outgoing, RaceClient, Taps, ViewOptions } from '../racing/race-client.ts';
import { raceDistanceM } from '../racing/rules/places.ts';
import type { Scoreboard } from '../racing/rules/scoreboard.ts';
import { MAX_PEERS, type RaceSetup } from '../racing/rules/setup.ts';
import { createGrid } from '../racing/sim/placement.ts';
import { createPose, type Pose, readPose } from '../racing/sim/pose.ts';
import { GONE } from '../racing/sim/state.ts';
import { TICK_MS, TICKS_PER_S } from '../racing/sim/time.ts';
import { buildTrack } from '../racing/track/build.ts';
import type { Track } from '../racing/track/track.ts';
import { Contact } from './peer/contact.ts';
import { Council } from './peer/council.ts';
import { meshStats } from './peer/mesh-stats.ts';
import { OwnCar } from './peer/own-car.ts';
import { RivalCar } from './peer/rival-car.ts';
import { Trouble } from './trouble.ts';

const TICKS_PER_TELEMETRY = TICKS_PER_S / 30;
/** A slow frame is caught up. After a longer pause, such as a hidden tab, the car sets off again from rest. */
const MAX_CATCH_UP_TICKS = TICKS_PER_S;

export interface PeerOptions {
  /** A driver's is their slot. Those who only watch come after `MAX_PEERS`. */
  address: number;
  driver: Driver;
  /** Roughly tick 0, unless `rejoining`. */
  nowMs: number;
  /** The race is under way: the peer learns the host, the clock and its own car's place from the others. */
  rejoining?: boolean;
}

/** One end of a peer-to-peer race. It owns its car, and is told of the others by their owners. */
export class Peer implements RaceClient {
  readonly setup: RaceSetup;
  readonly track: Track;
  readonly slot: number | null;
  readonly view: ViewOptions = { prediction: true, smoothing: true, interpolation: false };
  taps: Taps = {};
  readonly #address: number;
  readonly #driver: Driver;
  readonly #contacts = new Map<number, Contact>();
  readonly #council: Council;
  readonly #car: OwnCar | null;
  readonly #trouble = new Trouble();
  readonly #framePoses: Pose[];
  readonly #driverPoses: Pose[];
  #placed: boolean;
  #nowMs: number;
  #drawn = { ownMs: 0, nowMs: 0 };
  #dropped = 0;

  constructor(setup: RaceSetup, { address, driver, nowMs, rejoining = false }: PeerOptions) {
    const track = buildTrack(setup.track);
    const grid = createGrid(track, setup.entrants.length, 0);
    this.setup = setup;
    this.track = track;
    this.slot = address < setup.entrants.length ? address : null;
    this.#address = address;
    this.#driver = driver;
    this.#nowMs = nowMs;
    this.#placed = !rejoining;
    this.#framePoses = setup.entrants.map(createPose);
    this.#driverPoses = setup.entrants.map(createPose);
    for (const slot of setup.entrants.keys()) {
      if (slot === address) continue;
      const car = new RivalCar(track, slot, this.view, readPose(grid, slot, createPose()));
      this.#contacts.set(slot, new Contact(setup.heat, slot, car, nowMs));
    }
    const seat = {
      setup,
      track,
      address,
      contacts: this.#contacts,
      distanceM: (slot: number) => this.#distanceM(slot),
    };
    this.#council = new Council(seat, rejoining, nowMs);
    this.#car = this.slot === null ? null : new OwnCar(setup, track, address, this.#council.claim);
  }

  get board(): Scoreboard {
    return this.#council.ledger.board;
  }

  get isHost(): boolean {
    return this.#council.isHost;
  }

  /** A watcher has arrived, or a peer is back in the room. */
  join(address: number): void {
    const contact = this.#contacts.get(address);
    if (contact && address < MAX_PEERS) contact.presence = 'present';
    else if (address >= MAX_PEERS && address !== this.#address) {
      this.#contacts.set(address, new Contact(this.setup.heat, address, null, this.#nowMs));
    }
  }

  /** A peer has lost its link to the room, and may come back. */
  drop(address: number): void {
    const contact = this.#contacts.get(address);
    if (contact?.presence === 'present') contact.presence = 'dropped';
  }

  /** A peer has left for good. */
  remove(address: number): void {
    const contact = this.#contacts.get(address);
    if (contact) contact.presence = 'left';
  }

  receive(from: number, bytes: Uint8Array, nowMs: number): void {
    const contact = this.#contacts.get(from);
    if (contact && this.#read(contact, bytes, nowMs)) contact.heardAtMs = nowMs;
    else this.#dropped++;
  }

  advance(nowMs: number): Outgoing[] {
    this.#nowMs = nowMs;
    this.#trouble.noteRunning(nowMs);
    const car = this.#car;
    const clockMs = this.clockMs(nowMs);
    if (car && clockMs !== null && !this.#placed && this.#council.isUpToDate) this.#findOwnCar(car, clockMs);
    const telemetry = car && clockMs !== null && this.#placed ? this.#drive(car, clockMs, nowMs) : null;
    const out = this.#council.advance(!car || car.isGone || !this.#placed || clockMs === null, nowMs);
    if (!telemetry) return out;
    for (const { address, presence } of this.#contacts.values()) {
      if (presence !== 'left') out.push({ to: address, bytes: telemetry, reliable: false });
    }
    return out;
  }

  frame(nowMs: number): Frame | null {
    const clockMs = this.clockMs(nowMs);
    if (clockMs === null || (this.#car && !this.#placed)) return null;
    const ownMs = this.#car?.momentMs(clockMs) ?? clockMs;
    this.#drawn = { ownMs, nowMs };
    const cars = this.#draw(ownMs, nowMs, this.#framePoses);
    const impacts = this.#car?.takeImpacts() ?? [];
    return { raceTimeMs: ownMs - this.setup.startTick * TICK_MS, cars, rockets: [], drones: [], impacts };
  }

  shownInputTick(slot: number): number {
    const rival = this.#contacts.get(slot)?.car;
    if (!rival) return (this.#car?.tick ?? 0) - 1;
    return Math.round(rival.playback.sourceMs(rival.drawnMs(this.#drawn.ownMs, this.#drawn.nowMs)) / TICK_MS) - 1;
  }

  clockMs(nowMs: number): number | null {
    return this.#council.clockMs(nowMs);
  }

  stats(nowMs: number): NetStats {
    const drivers = [...this.#contacts.values()].filter(({ car, presence }) => car && presence !== 'left');
    const rttMs = this.isHost ? 0 : (this.#council.host?.prober.clock.rttMs ?? null);
    return {
      ...meshStats(drivers, this.board, this.#trouble, nowMs),
      rttMs,
      correctionM: null,
      dropped: this.#dropped,
    };
  }

  surrender(): void {
    this.#car?.steward.retire('surrendered');
  }

  #read(contact: Contact, bytes: Uint8Array, nowMs: number): boolean {
    if (bytes.length !== TELEMETRY_BYTES)
      return isOfHeat(bytes, this.setup.heat) && this.#council.receive(contact, bytes, nowMs);
    const clockMs = this.clockMs(nowMs);
    return contact.car !== null && (clockMs === null || contact.car.receive(bytes, clockMs, nowMs));
  }

  /** Runs the ticks that are due. Returns a telemetry packet if one is. */
  #drive(car: OwnCar, clockMs: number, nowMs: number): Uint8Array | null {
    const fromTick = car.tick;
    const dueTick = Math.floor(clockMs / TICK_MS);
    const { status } = this.board.scores[car.slot];
    if (status !== 'racing' && status !== 'finished') car.steward.withdraw();
    if (dueTick - car.tick > MAX_CATCH_UP_TICKS) car.skipTo(dueTick);
    while (car.tick <= dueTick) {
      const atMs = nowMs - (clockMs - car.tick * TICK_MS);
      const cars = this.#draw(car.tick * TICK_MS, atMs, this.#driverPoses);
      const input = this.#driver(atMs, cars, car.slot, []);
      this.taps.sampled?.(car.tick, input, atMs);
      car.advance(input, cars);
      this.taps.learned?.(car.slot, car.tick, car.pose(car.tick * TICK_MS, cars[car.slot]));
    }
    const isDue = Math.floor(car.tick / TICKS_PER_TELEMETRY) > Math.floor(fromTick / TICKS_PER_TELEMETRY);
    return isDue && !car.isGone ? car.telemetry() : null;
  }

  #draw(ownMs: number, nowMs: number, out: Pose[]): Pose[] {
    const { scores } = this.board;
    for (let slot = 0; slot < out.length; slot++) {
      const contact = this.#contacts.get(slot);
      if (contact) contact.car?.draw(ownMs, nowMs, out[slot]);
      else this.#car?.pose(ownMs, out[slot]);
      const { status } = scores[slot];
      if (contact?.presence === 'left' || (status !== 'racing' && status !== 'finished')) out[slot].flags |= GONE;
    }
    return out;
  }

  #distanceM(slot: number): number {
    if (slot === this.slot) return this.#car?.steward.progress.distanceM ?? 0;
    const pose = this.#contacts.get(slot)?.car?.last;
    return pose ? raceDistanceM(this.board, this.track, pose, slot) : 0;
  }

  /** After a reload, the gates come from the ledger, and the place between them from the host. */
  #findOwnCar(car: OwnCar, clockMs: number): void {
    const { splitsMs, status } = this.board.scores[car.slot];
    const tick = Math.floor(clockMs / TICK_MS);
    const lastSeenM = this.#council.host?.status?.lastSeenM ?? null;
    if (tick > this.setup.startTick) car.steward.resume(splitsMs.length, lastSeenM, tick);
    if (status !== 'racing') car.steward.withdraw();
    car.skipTo(tick);
    this.#placed = true;
  }
}
