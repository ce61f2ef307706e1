import { Random } from '../math/random.ts';
import { TickSchedule } from '../net/tick-schedule.ts';
import { isOfHeat, Kind, kindOf } from '../protocol/header.ts';
import { decodeInputs } from '../protocol/inputs.ts';
import { isSurrender } from '../protocol/surrender.ts';
import type { Outgoing } from '../racing/race-client.ts';
import type { ReplayDraft } from '../racing/replay/draft.ts';
import { encodeReplay } from '../racing/replay/format.ts';
import { RecordedRace } from '../racing/replay/recorded-race.ts';
import { DroneSpawner } from '../racing/rules/arcade/spawner.ts';
import type { Intervention } from '../racing/rules/race.ts';
import type { Scoreboard } from '../racing/rules/scoreboard.ts';
import type { RaceSetup } from '../racing/rules/setup.ts';
import type { SimState } from '../racing/sim/state.ts';
import { TICK_MS, TICKS_PER_S } from '../racing/sim/time.ts';
import { toWire } from '../racing/sim/wire-grid.ts';
import { Attendance } from './authority/attendance.ts';
import { GridBots } from './authority/grid-bots.ts';
import { InputQueue } from './authority/input-queue.ts';
import { Viewer, type World } from './authority/viewer.ts';
import { Baselines } from './baselines.ts';

/** One call runs no more, so that sockets are read and other rooms run while a stall is made up. */
const MAX_TICKS_PER_CALL = 8;
/** Clients are told when ticks run this late on average. */
const OVERLOADED_MS = 20;
const LATENESS_WEIGHT = 0.05;

export interface AuthorityOptions {
  /** Tick 0, and zero on the shared clock. */
  nowMs: number;
  /** For bots and drones. It is never sent or stored. */
  seed: number;
  /** A divisor of 60. */
  snapshotHz: number;
  lagLimitMs: number;
  botSkill?: number;
  /** For measurements: told of the true state after each tick. */
  ticked?(tick: number, state: SimState): void;
}

/** The server's end of a race, with no socket and no clock. Clients are known by any string. */
export class Authority {
  /** Malformed packets so far. */
  dropped = 0;
  readonly #options: AuthorityOptions;
  readonly #race: RecordedRace;
  readonly #queues: InputQueue[];
  readonly #inputs: Int32Array;
  readonly #bots: GridBots;
  readonly #spawner: DroneSpawner | null;
  readonly #attendance: Attendance;
  readonly #viewers = new Map<string, Viewer>();
  /** The cars of those who have dropped, and may yet leave for good. */
  readonly #dropouts = new Map<string, number>();
  readonly #baselines = new Baselines();
  readonly #schedule: TickSchedule;
  #nowMs: number;
  #latenessMs = 0;
  #capturedTick = 0;

  constructor(setup: RaceSetup, options: AuthorityOptions) {
    const random = new Random(options.seed);
    this.#options = options;
    this.#schedule = new TickSchedule(TICK_MS, options.nowMs);
    this.#nowMs = options.nowMs;
    this.#race = new RecordedRace(setup);
    this.#queues = setup.entrants.map(() => new InputQueue());
    this.#inputs = new Int32Array(setup.entrants.length);
    this.#bots = new GridBots(this.#race, options.botSkill ?? 0.5, random);
    this.#spawner = setup.rules === 'arcade' ? new DroneSpawner(random.seed()) : null;
    this.#attendance = new Attendance(this.#race, options.lagLimitMs);
  }

  get board(): Scoreboard {
    return this.#race.board;
  }

  /** When to call `advance` again. */
  get nextTickAtMs(): number {
    return this.#schedule.runAtMs(this.#race.tick);
  }

  /** Slots from first place to last. */
  order(): number[] {
    return this.#race.order();
  }

  linkOf(id: string): { readonly rttMs: number | null; readonly congested: boolean } | undefined {
    return this.#viewers.get(id)?.link;
  }

  /** The stored form of the race, once it has ended. */
  replay(): Uint8Array {
    return encodeReplay(this.#race.replay());
  }

  /** The same, for another thread to encode. */
  replayDraft(): ReplayDraft {
    return this.#race.draft();
  }

  /** A driver joins or comes back, or with no slot, a spectator. Either is sent every event so far. */
  connect(id: string, slot: number | null): void {
    const viewer = new Viewer(this.#race.setup.heat, slot, this.#nowMs);
    this.#viewers.set(id, viewer);
    this.#dropouts.delete(id);
    this.#attendance.sit(viewer);
  }

  /** The car waits for its driver to come back. */
  disconnect(id: string): void {
    const viewer = this.#viewers.get(id);
    if (!viewer) return;
    this.#viewers.delete(id);
    this.#attendance.leave(viewer);
    if (viewer.slot !== null) this.#dropouts.set(id, viewer.slot);
  }

  /** The driver will not be back. */
  remove(id: string): void {
    this.disconnect(id);
    const slot = this.#dropouts.get(id);
    this.#dropouts.delete(id);
    if (slot === undefined || !this.#attendance.isEmpty(slot)) return;
    this.#race.intervene({ type: 'retire', slot, reason: 'disconnected' });
  }

  intervene(intervention: Intervention): void {
    this.#race.intervene(intervention);
  }

  /** Times out whoever is still racing. */
  end(): void {
    this.#race.intervene({ type: 'end' });
  }

  /** Never throws: what is malformed is dropped and counted. */
  receive(id: string, bytes: Uint8Array, nowMs: number): void {
    const viewer = this.#viewers.get(id);
    if (!viewer) return;
    if (!isOfHeat(bytes, this.#race.setup.heat) || !this.#read(viewer, bytes, nowMs)) this.dropped++;
  }

  /** Runs the ticks that are due, and returns what to send. */
  advance(nowMs: number): Outgoing<string>[] {
    const race = this.#race;
    const ticksPerSnapshot = TICKS_PER_S / this.#options.snapshotHz;
    const fromTick = race.tick;
    this.#nowMs = nowMs;
    const behindMs = nowMs - this.#schedule.dueAtMs(fromTick);
    if (behindMs >= 0) this.#latenessMs += (behindMs - this.#latenessMs) * LATENESS_WEIGHT;
    const stalledMs = this.#schedule.beginTurn(fromTick, nowMs);
    if (stalledMs > 0) for (const viewer of this.#viewers.values()) viewer.excuseStall(stalledMs, nowMs);
    while (nowMs >= this.nextTickAtMs && race.tick - fromTick < MAX_TICKS_PER_CALL) this.#tick(nowMs);

    const out: Outgoing<string>[] = [];
    const snapshotDue = Math.floor(race.tick / ticksPerSnapshot) > Math.floor(this.#capturedTick / ticksPerSnapshot);
    const world = snapshotDue && !this.#schedule.isCatchingUp(race.tick, nowMs) ? this.#capture(nowMs) : null;
    for (const [to, viewer] of this.#viewers) {
      viewer.responder.flush(this.#clockMs(nowMs), (bytes) => out.push({ to, bytes, reliable: false }));
      for (const bytes of viewer.newEvents(race.board.log)) out.push({ to, bytes, reliable: true });
      if (world && viewer.wantsSnapshot(race.tick, nowMs)) {
        out.push({ to, bytes: viewer.snapshot(world, this.#baselines, race.board.log, nowMs), reliable: false });
      }
    }
    return out;
  }

  #clockMs(nowMs: number): number {
    return nowMs - this.#options.nowMs;
  }

  #read(viewer: Viewer, bytes: Uint8Array, nowMs: number): boolean {
    const slot = this.#attendance.slotOf(viewer);
    if (kindOf(bytes) === Kind.probe) return viewer.responder.receive(bytes, this.#clockMs(nowMs));
    if (kindOf(bytes) === Kind.surrender) {
      if (slot === null || !isSurrender(bytes)) return false;
      if (this.board.scores[slot].status === 'racing')
        this.#race.intervene({ type: 'retire', slot, reason: 'surrendered' });
      return true;
    }
    const packet = decodeInputs(bytes);
    if (!packet) return false;
    viewer.hear(packet, nowMs);
    if (slot === null) return true;
    for (let i = 0; i < packet.inputs.length; i++) {
      const tick = packet.firstTick + i;
      if (this.#queues[slot].put(tick, packet.inputs[i])) viewer.noteInput(tick, this.#schedule.dueAtMs(tick) - nowMs);
    }
    return true;
  }

  #tick(nowMs: number): void {
    const race = this.#race;
    this.#attendance.review(nowMs);
    const spawn = this.#spawner?.next(race);
    if (spawn) race.intervene(spawn);
    this.#bots.drive(this.#queues);
    for (let slot = 0; slot < this.#inputs.length; slot++) this.#inputs[slot] = this.#queues[slot].take();
    race.advance(this.#inputs);
    this.#options.ticked?.(race.tick, race.state);
  }

  #capture(nowMs: number): World {
    const { tick, state } = this.#race;
    this.#capturedTick = tick;
    const cars = new Int32Array(state.length);
    toWire(state, cars);
    this.#baselines.add({ tick, cars });
    const coming = this.#queues.map((queue) => queue.coming());
    return { tick, cars, coming, serverTimeMs: this.#clockMs(nowMs), overloaded: this.#latenessMs > OVERLOADED_MS };
  }
}
