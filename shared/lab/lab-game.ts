import type { AuthorityOptions } from '../engine/authority/authority.ts';
import type { Client, Server } from '../engine/endpoint.ts';
import type { Game, State } from '../engine/game.ts';
import { playerCountOf } from '../engine/layout.ts';
import type { MatchGame, Topology, TopologyClientOptions } from '../engine/topologies/topology.ts';
import type { Input } from '../protocol/input-run.ts';

/** Long enough for the clocks and the leads to settle. */
const WARM_UP_MS = 5000;
const PLAY_MS = 30_000;

export type AnyClient = Client<unknown>;
export type FrameOf<GameClient extends AnyClient> = NonNullable<ReturnType<GameClient['frame']>>;

/** What a meter can tell only with the game's help. A figure whose part is missing is not measured. */
export interface Scoring<GameClient extends AnyClient> {
  readonly game: MatchGame<unknown>;
  /** When play begins, counted from tick 0. */
  readonly startMs: number;
  /** The tick at which a player's part ended, if this client knows that it has. */
  endTick?(client: GameClient, player: number): number | undefined;
  /** Whether two bodies touch. */
  touch?(state: State, a: number, b: number): boolean;
  readonly finish?: {
    /** Players who reached the finish, by the results, first to last. */
    order(client: GameClient): number[];
    /** How far a drawn player is from the finish. Null while it is not near. */
    toGoM(client: GameClient, frame: FrameOf<GameClient>, player: number): number | null;
  };
}

/** A pilot's controller needs no more than the time. */
export type LabClientOptions = Omit<TopologyClientOptions<unknown>, 'controller'> & { controller(atMs: number): Input };

/** One match of a game, as the lab runs it. */
export interface LabGame<GameClient extends AnyClient> extends Scoring<GameClient> {
  /** Those who play from a screen. They take a scenario's links in order, and any links left over are spectators'. */
  readonly players: readonly number[];
  /** When the lab stops. A game with an end of its own that has not reached it by then counts as unfinished. */
  readonly limitMs: number;
  hasEnded?(client: GameClient): boolean;
  createServer(topology: Topology, options: AuthorityOptions): Server | null;
  /** `index` is the screen's place in the scenario. */
  createClient(topology: Topology, options: LabClientOptions, index: number): GameClient;
}

/** Any game, played by its own bots for half a minute. */
export function labGameOf(game: Game<unknown>): LabGame<AnyClient> {
  return {
    game,
    players: Array.from({ length: playerCountOf(game) }, (_, player) => player),
    startMs: WARM_UP_MS,
    limitMs: WARM_UP_MS + PLAY_MS,
    createServer: (topology, options) => topology.createServer(game, options),
    createClient: (topology, options) => topology.createClient(game, options),
  };
}
