// The contract between a game and the netcode. docs/your-game.md is the guide to it.
import type { Input, InputLayout } from '../protocol/input-run.ts';
import type { Field } from '../protocol/wire-grid.ts';

export const MAX_PLAYERS = 16;

/** The whole game at one tick: every field of the first body, then of the second, and so on. Saving it is one copy. */
export type State = Float64Array;

export interface Body {
  /** The player who steers it, counted from 0, or null for a body that belongs to nobody, such as a puck. */
  readonly owner: number | null;
  /**
   * Must include `x` and `y` in metres, and `vx` and `vy` in metres a second. A body that turns adds `heading` in
   * radians and `yawRate` in radians a second. The engine blends and smooths these, and copies the rest.
   */
  readonly fields: readonly Field[];
}

/** What one player's screen shows at one moment. The next frame overwrites it. */
export interface Frame<Event = never> {
  /** The moment for which the player's own body is drawn, counted from tick 0. */
  readonly timeMs: number;
  /** Laid out as the game's state is, with each body where it should be drawn. */
  readonly state: State;
  /** By body: nothing has been heard of it for so long that it is no longer carried forward. */
  readonly stale: readonly boolean[];
  /** All that this player has been told of so far. */
  readonly events: readonly Event[];
}

/** Written as a method, so that tools can take a game of any kind of event as a `Game<unknown>`. */
type Bot<Event> = { play(screen: Frame<Event>): Input }['play'];

export interface Game<Event = never> {
  readonly name: string;
  readonly tickHz: number;
  readonly input: InputLayout;
  readonly bodies: readonly Body[];
  /** The least error in a body's position that players would notice. Smoothing and the lab's verdict scale with it. */
  readonly toleranceM: number;

  /** The state of tick 0. */
  createState(): State;
  /**
   * Turns the state of `tick` into that of the next tick, in place, on one input for each player. It must depend on
   * nothing but its arguments. The engine rounds the result to the fields' units.
   *
   * A missing input is replaced by the player's last for 250 ms, and then by 0. `inputAges` says for how many ticks
   * each has been missing.
   */
  step(state: State, inputs: Int32Array, tick: number, inputAges: Int32Array): void;
  /** A player for the lab, asked for an input once a tick. `random` gives seeded numbers from 0 up to 1. */
  createBot(player: number, random: () => number): Bot<Event>;

  /** For a game in which some things are decided by the server alone, and never predicted. */
  readonly rules?: {
    create(seed: number): Rules<Event>;
    /** From 1 to 64 bytes. */
    encodeEvent(event: Event): Uint8Array;
    /** `id` is the event's index in `Rules.events`. Null if the bytes are no event of this match. */
    decodeEvent(bytes: Uint8Array, id: number): Event | null;
  };
}

/** What the server tells the rules about a player. Everyone starts connected, and neither lagging nor away. */
export type PlayerNotice =
  | { type: 'disconnect' | 'reconnect' | 'leave' | 'surrender' }
  /** The player sees the game too late to react to it. */
  | { type: 'lag'; lagging: boolean }
  /** The player has been silent for so long that no input of theirs is left to run. */
  | { type: 'away'; away: boolean };

/**
 * The server's part of one match. It may change the state in any way, as long as it leaves it on the fields' units:
 * the engine finds each difference from what `Game.step` would have made, and sends it as an intervention.
 */
export interface Rules<Event> {
  /** The true state. */
  readonly state: State;
  /** Only ever added to. Each reaches every client once, in order. */
  readonly events: readonly Event[];
  /** Runs one tick, in place of `Game.step`. */
  advance(inputs: Int32Array, inputAges: Int32Array): void;
  notify(player: number, notice: PlayerNotice): void;
  /** Players whom the server drives itself. Each is asked for an input once a tick, a few ticks before it is run. */
  readonly bots?: ReadonlyMap<number, () => Input>;
}
