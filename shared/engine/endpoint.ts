// The two ends of a match. Neither has a socket or a clock: each is handed bytes and the time, hands back bytes, and
// says when it next needs to run. Times are milliseconds on one monotonic clock of the caller's choosing.
import type { Outgoing } from '../net/outgoing.ts';
import type { Input } from '../protocol/input-run.ts';
import type { Frame, State } from './game.ts';

/**
 * Asked once a tick for the player's controls as they stood at `atMs`, on the caller's clock. Ticks are asked for in
 * order, and several at once when frames are slow. `screen` draws what the player sees, for those who need it.
 */
export type Controller<Event = never> = (atMs: number, tick: number, screen: () => Frame<Event>) => Input;

/** May be changed at any moment. */
export interface ViewOptions {
  /** Off, the own body is drawn as the server last said. Peers ignore this. */
  prediction: boolean;
  smoothing: boolean;
  /** Other bodies are drawn in the past, between received states, and not carried forward to the present. */
  interpolation: boolean;
  /** The screen runs this far behind the controls, so that less of what it shows is a guess. */
  inputDelayMs: number;
}

export const DEFAULT_VIEW: Readonly<ViewOptions> = {
  prediction: true,
  smoothing: true,
  interpolation: false,
  inputDelayMs: 0,
};

export interface NetStats {
  /** To the server, or to the peer that keeps the clock. Null until measured. */
  rttMs: number | null;
  lossPct: number;
  /** Updates a second that arrive, from the server or from the average peer. */
  updateHz: number;
  /** How far the latest update moved the own body. Null where nothing reconciles. */
  correctionM: number | null;
  /** How far behind the newest state the jitter buffer plays, and how many states it holds ahead of that. */
  bufferMs: number;
  bufferedStates: number;
  /** Malformed packets so far. */
  dropped: number;
  /** Checksums so far that differed from another machine's for the same tick. */
  desyncs: number;
  /** Whose fault it is, when the match runs poorly. */
  trouble: { cause: 'own-link' | 'own-device' | 'server-load' } | { cause: 'opponent'; player: number } | null;
  /** The round trip to each other peer. Empty under a server. */
  peers: readonly { player: number; rttMs: number | null }[];
}

/** What a measurement can listen to. A game needs none of it. */
export interface Taps {
  /** The controls as they stood at `atMs` became the input for the tick that starts at `tick`. */
  sampled?(tick: number, input: Input, atMs: number): void;
  /** The true game is certain to run that tick on that input. Only a peer knows this as it samples the input. */
  committed?(tick: number, input: Input): void;
  /** Where a body truly was at a tick, according to whoever simulates it. `state` will be overwritten. */
  learned?(body: number, tick: number, state: State): void;
  /** An update moved the own body by this much. */
  corrected?(distanceM: number): void;
}

export interface ClientOptions<Event = never> {
  /** Null for a spectator. */
  player: number | null;
  controller: Controller<Event>;
  /** Numbers the matches that share a connection, so that a straggler from the last one is ignored. 0 by default. */
  match?: number;
  /** A count that rises by as long as the device sleeps, while `nowMs` stands still. Peers, who time themselves, use it. */
  sleptMs?: () => number;
}

/** One player's end of a match, under any topology. */
export interface Client<Event = never> {
  readonly player: number | null;
  /** One array that is only added to, or a new one where events can be withdrawn, as among peers. */
  readonly events: readonly Event[];
  /** Whether each player simulates their own bodies on their own clock, with nobody to correct them. */
  readonly ownsBodies?: boolean;
  /** Whether other peers follow this one's clock. */
  readonly isClockMaster?: boolean;
  readonly view: ViewOptions;
  taps: Taps;
  /** When to call `advance` again, as of the last call to it or to `receive`. It may be in the past. */
  readonly nextRunAtMs: number;

  /** Never throws: what is malformed is dropped and counted. */
  receive(from: number, bytes: Uint8Array, nowMs: number): void;
  /**
   * Runs the ticks that are due, and returns what to send. Call it at `nextRunAtMs`, and before each frame. After a
   * pause, such as a hidden tab, the match is taken up where it now is, with no fast-forward.
   */
  advance(nowMs: number): Outgoing[];
  /** Null until the first state is known. */
  frame(nowMs: number): Frame<Event> | null;
  /** The newest tick of a player's real inputs that the last frame was computed from. */
  shownInputTick(player: number): number;
  /** The shared clock: milliseconds since tick 0. Null until the first probe is answered. */
  clockMs(nowMs: number): number | null;
  /** `isPlaying` leaves out players whose silence is no fault, such as those who have finished. */
  stats(nowMs: number, isPlaying?: (player: number) => boolean): NetStats;
  /** Missing under rollback, which has no message for it. */
  surrender?(): void;
  /** The state after `tick` ticks, as far as it can be predicted. Missing where only the own body is simulated. */
  predictedState?(tick: number): State | null;
}

/** The server's end of a match, under any topology that has one. Connections are known by any string. */
export interface Server {
  /** When to call `advance` again. */
  readonly nextRunAtMs: number;
  /** Malformed packets so far. */
  dropped: number;

  /** A player joins or comes back, or with null, a spectator. Either is sent every event so far. */
  connect(id: string, player: number | null): void;
  /** The connection is lost, and the player may come back. */
  disconnect(id: string): void;
  /** The player will not be back. */
  remove(id: string): void;
  /** Never throws: what is malformed is dropped and counted. */
  receive(id: string, bytes: Uint8Array, nowMs: number): void;
  /** Runs what is due, and returns what to send. */
  advance(nowMs: number): Outgoing<string>[];
}
