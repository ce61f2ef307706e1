import { Arrivals } from '../../../net/arrivals.ts';
import { RESYNC_MS } from '../../../net/lead.ts';
import type { Outgoing } from '../../../net/outgoing.ts';
import { nextSequence } from '../../../net/sequence.ts';
import { isOfMatch, Kind, kindOf } from '../../../protocol/header.ts';
import { type Input, NO_INPUT } from '../../../protocol/input-run.ts';
import { decodePeerInputs, encodePeerInputs, MAX_PEER_INPUTS } from '../../../protocol/peer-inputs.ts';
import type { Client, ClientOptions, Controller, NetStats, Taps, ViewOptions } from '../../endpoint.ts';
import { DEFAULT_VIEW } from '../../endpoint.ts';
import { FrameBuffer } from '../../frame-buffer.ts';
import type { Frame, Game } from '../../game.ts';
import { Layout } from '../../layout.ts';
import { PredictedView } from '../../prediction/predicted-view.ts';
import { Prober, Responder } from '../../probing.ts';
import { SendPacer } from '../../send-pacer.ts';
import { Trouble } from '../../trouble.ts';
import { meshStats } from '../mesh-stats.ts';
import { ConfirmedGame } from './confirmed-game.ts';

/** Every peer follows this player's clock, so no peer runs ahead of another and each has the same share of the guessing. */
const CLOCK_MASTER = 0;
/** Packets sent into an outage only queue up, so a peer that has been silent for this long is sent few. */
const SILENT_MS = 500;
const SILENT_INTERVAL_MS = 250;

/** What one rollback peer knows of another. */
interface Remote {
  readonly responder: Responder;
  readonly arrivals: Arrivals;
  /** The first tick for which it lacks this peer's input. */
  neededTick: number;
  sequence: number;
  sentAtMs: number;
}

/**
 * One player's end of a match in which peers exchange inputs alone. Every player must be there from tick 0, and there
 * are no spectators. While one player's inputs are missing, nobody's game is confirmed, and in the end every screen stops.
 */
export class RollbackPeer<Event> implements Client<Event> {
  readonly player: number;
  readonly view: ViewOptions = { ...DEFAULT_VIEW };
  taps: Taps = {};
  nextRunAtMs = Number.NEGATIVE_INFINITY;
  readonly #layout: Layout;
  readonly #match: number;
  readonly #controller: Controller<Event>;
  readonly #confirmed: ConfirmedGame<Event>;
  readonly #screen: PredictedView;
  readonly #prober: Prober;
  readonly #pacer: SendPacer;
  /** By player. */
  readonly #remotes = new Map<number, Remote>();
  readonly #trouble = new Trouble();
  readonly #frame: FrameBuffer<Event>;
  readonly #controllerFrame: FrameBuffer<Event>;
  /** The clock master's local time at tick 0. */
  #originMs: number | null = null;
  /** An input has arrived that was guessed wrongly. */
  #mispredicted = false;
  #frameAtMs = 0;
  #correctionM: number | null = null;
  #dropped = 0;

  constructor(
    game: Game<Event>,
    { player, controller, match = 0, seed = 0 }: ClientOptions<Event> & { seed?: number },
  ) {
    if (player === null) throw new RangeError('A rollback match has no spectators');
    const layout = new Layout(game);
    this.player = player;
    this.#layout = layout;
    this.#match = match;
    this.#controller = controller;
    this.#confirmed = new ConfirmedGame(game, layout, seed);
    this.#prober = new Prober(match);
    this.#pacer = new SendPacer(game.input, layout.tickMs);
    this.#frame = new FrameBuffer(layout, this.events);
    this.#controllerFrame = new FrameBuffer(layout, this.events);
    const source = {
      player,
      view: this.view,
      timelineMs: (nowMs: number) => this.clockMs(nowMs),
      inputOf: (of: number, tick: number) => this.#inputOf(of, tick),
      knownInputTick: (of: number) => this.#confirmed.inputs[of].length - 1,
    };
    this.#screen = new PredictedView(game, layout, source, this.#confirmed.latest, 0);
    for (let other = 0; other < layout.players; other++) {
      const remote = { responder: new Responder(match), arrivals: new Arrivals() };
      if (other !== player) this.#remotes.set(other, { ...remote, neededTick: 0, sequence: 0, sentAtMs: -Infinity });
    }
  }

  get events(): readonly Event[] {
    return this.#confirmed.events;
  }

  get isClockMaster(): boolean {
    return this.player === CLOCK_MASTER;
  }

  receive(from: number, bytes: Uint8Array, nowMs: number): void {
    const remote = this.#remotes.get(from);
    if (!remote || !isOfMatch(bytes, this.#match) || !this.#read(from, remote, bytes, nowMs)) this.#dropped++;
  }

  advance(nowMs: number): Outgoing[] {
    const { tickMs } = this.#layout;
    const out: Outgoing[] = [];
    this.#trouble.noteRunning(nowMs);
    this.#originMs ??= nowMs;
    const probe = this.isClockMaster ? null : this.#prober.poll(nowMs);
    if (probe) out.push({ to: CLOCK_MASTER, bytes: probe, reliable: false });
    const clockMs = this.clockMs(nowMs);
    this.nextRunAtMs = nowMs + tickMs - ((clockMs ?? 0) % tickMs);
    if (clockMs === null) return out;

    this.#sampleInputs(clockMs, nowMs);
    this.#confirm(nowMs);
    this.#screen.advance(nowMs);
    for (const [to, remote] of this.#remotes) {
      remote.responder.flush(clockMs, (bytes) => out.push({ to, bytes, reliable: false }));
      const isSilent = remote.arrivals.silenceMs(nowMs) > SILENT_MS && nowMs - remote.sentAtMs < SILENT_INTERVAL_MS;
      if (this.#pacer.isDue && !isSilent)
        out.push({ to, bytes: this.#encodeInputs(to, remote, nowMs), reliable: false });
    }
    if (this.#pacer.isDue) this.#pacer.noteSent();
    return out;
  }

  frame(nowMs: number): Frame<Event> | null {
    this.#frameAtMs = nowMs;
    return this.clockMs(nowMs) === null ? null : this.#screen.draw(nowMs, this.#frame);
  }

  shownInputTick(player: number): number {
    return this.#screen.shownInputTick(player, this.#frameAtMs);
  }

  clockMs(nowMs: number): number | null {
    if (!this.isClockMaster) return this.#prober.clock.timeMs(nowMs);
    return this.#originMs === null ? null : nowMs - this.#originMs;
  }

  stats(nowMs: number, isPlaying = (_player: number) => true): NetStats {
    const rttMs = this.isClockMaster ? 0 : this.#prober.clock.rttMs;
    const links = [...this.#remotes].map(([player, { arrivals }]) => {
      return { player, rttMs: player === CLOCK_MASTER ? rttMs : null, arrivals, isActive: isPlaying(player) };
    });
    const counts = { dropped: this.#dropped, desyncs: this.#confirmed.desyncs };
    return { ...meshStats(links, this.#trouble, nowMs), rttMs, correctionM: this.#correctionM, ...counts };
  }

  /** A player is taken to hold their last input. */
  #inputOf(player: number, tick: number): Input {
    const inputs = this.#confirmed.inputs[player];
    return inputs[Math.min(tick, inputs.length - 1)] ?? NO_INPUT;
  }

  #sampleInputs(clockMs: number, nowMs: number): void {
    const { tickMs } = this.#layout;
    const inputs = this.#confirmed.inputs[this.player];
    while (inputs.length * tickMs <= clockMs) {
      const tick = inputs.length;
      const atMs = nowMs - (clockMs - tick * tickMs);
      // No tick may be left out, so those that a pause has missed are sent as missing.
      const wasMissed = nowMs - atMs > RESYNC_MS;
      const input = wasMissed
        ? NO_INPUT
        : this.#controller(atMs, tick, () => this.#screen.draw(nowMs, this.#controllerFrame));
      inputs.push(input);
      this.#pacer.add(input);
      this.taps.committed?.(tick, input);
      if (!wasMissed) this.taps.sampled?.(tick, input, atMs);
    }
  }

  /** Runs the true game as far as the inputs go, and rolls the screen back if that or a late input changes it. */
  #confirm(nowMs: number): void {
    const confirmed = this.#confirmed;
    const { learned } = this.taps;
    const fromTick = confirmed.latest.tick;
    for (let state = confirmed.step(); state; state = confirmed.step()) {
      if (learned) for (const body of this.#layout.bodies.keys()) learned(body, confirmed.latest.tick, state);
    }
    if (confirmed.latest.tick === fromTick && !this.#mispredicted) return;
    this.#mispredicted = false;
    this.#correctionM = this.#screen.reconcile(confirmed.latest, nowMs);
    if (this.#correctionM !== null) this.taps.corrected?.(this.#correctionM);
  }

  #encodeInputs(to: number, remote: Remote, nowMs: number): Uint8Array {
    const { inputs, newestChecksum } = this.#confirmed;
    remote.sequence = nextSequence(remote.sequence);
    remote.sentAtMs = nowMs;
    return encodePeerInputs(this.#layout.input, this.#match, {
      sequence: remote.sequence,
      firstTick: remote.neededTick,
      neededTick: inputs[to].length,
      confirmed: newestChecksum,
      inputs: inputs[this.player].slice(remote.neededTick, remote.neededTick + MAX_PEER_INPUTS),
    });
  }

  #read(from: number, remote: Remote, bytes: Uint8Array, nowMs: number): boolean {
    if (kindOf(bytes) === Kind.probeReply) return this.#prober.receive(bytes, nowMs);
    if (kindOf(bytes) === Kind.probe) return remote.responder.receive(bytes, this.clockMs(nowMs) ?? 0);
    const packet = decodePeerInputs(this.#layout.input, bytes);
    const inputs = this.#confirmed.inputs[from];
    if (!packet || packet.firstTick > inputs.length) return false;
    remote.arrivals.add(packet.sequence, nowMs);
    remote.neededTick = Math.max(remote.neededTick, packet.neededTick);
    this.#confirmed.compare(from, packet.confirmed);
    for (const input of packet.inputs.slice(inputs.length - packet.firstTick)) {
      this.#mispredicted ||= input !== inputs.at(-1);
      inputs.push(input);
    }
    return true;
  }
}
