// The JSON of the server's HTTP routes, as docs/api.md describes it.

import type { Ghost } from '../racing/replay/ghost.ts';
import type { Penalised } from '../racing/rules/penalties.ts';
import type { Result } from '../racing/rules/scoreboard.ts';
import type { Mode, Rules, SessionKind } from '../racing/rules/setup.ts';
import type { Transport } from './messages.ts';
import type { Phase, RaceChoice } from './view.ts';

export interface TrackListing {
  name: string;
  title: string;
  lengthM: number;
  /** Only a published track has one. It changes when the track is replaced. */
  revision?: string;
}

export interface ServerInfo {
  name: string;
  motd: string;
  needsPassword: boolean;
  protocolVersion: number;
  tracks: readonly TrackListing[];
  /** What a new room starts with. */
  defaults: RaceChoice;
  /** Whether new rooms have track limits, and laps need them to reach a leaderboard. */
  trackLimits: boolean;
}

export interface AdminPlayer {
  id: string;
  driverId: string | null;
  name: string;
  colour: number;
  spectating: boolean;
  address: string;
  /** Null while a seat is kept for someone who has dropped. */
  transport: Transport | null;
  rttMs: number | null;
}

export interface AdminRoom extends RaceChoice {
  code: string;
  nextTrack: string;
  /** The public address of the server that has the room. Null without Redis. */
  server: string | null;
  mode: Mode;
  quick: boolean;
  private: boolean;
  phase: Phase;
  seats: number;
  players: AdminPlayer[];
}

export interface AdminRooms {
  rooms: AdminRoom[];
  /** How many servers answered, the one that was asked included. */
  servers: number;
  /** The public addresses of those that did not. Their rooms are missing. */
  unanswered: string[];
  /** No other server could be asked. */
  redisDown: boolean;
}

export interface Ban {
  /** An IPv4 address, or an IPv6 network. */
  address: string;
  /** Of the player who was banned. Null for a ban from before names were kept. */
  name: string | null;
  /** ISO 8601, in UTC. */
  bannedAt: string;
}

/** Both lists hold the same bans, oldest first. */
export interface BanListing {
  bans: string[];
  details: readonly Ban[];
}

/** Its `position` and `timeMs` count the stewards' penalties. */
export interface RaceEntry extends Required<Omit<Result, 'slot' | 'spare'>>, Penalised {
  /** Null for a bot, a guest, and a race from before drivers. */
  driverId: string | null;
  /** From 1. Null in a timed session, and in a race that was stored before grids were. */
  gridPosition: number | null;
}

export interface RaceRecord {
  id: string;
  /** ISO 8601, in UTC. */
  finishedAt: string;
  kind: SessionKind;
  mode: Mode;
  /** The server did not simulate this race, and has only the players' word for it. */
  selfReported: boolean;
  rules: Rules;
  track: string;
  trackTitle: string;
  /** 0 for a timed session. */
  laps: number;
  /** From first place to last. */
  entries: RaceEntry[];
}

export interface ListedRace extends RaceRecord {
  hasReplay: boolean;
}

export interface ResultsPage {
  results: ListedRace[];
  /** The `before` that gives the next page, or null on the last. */
  next: string | null;
}

export interface BestLap {
  name: string;
  /** Null for a lap that belongs to nobody. */
  driverId: string | null;
  timeMs: number;
  raceId: string;
  finishedAt: string;
  hasGhost: boolean;
}

/** One name's lap on a leaderboard. */
export interface GhostLap {
  name: string;
  timeMs: number;
  /** Null for a lap of over ten minutes, or one whose replay was deleted before ghosts were kept. */
  ghost: Ghost | null;
}

/** A leaderboard that holds at least one lap. */
export interface Board {
  track: string;
  trackTitle: string;
  rules: Rules;
  /** A hash of the track's points: laps compare only on the same layout. */
  layout: string;
  /** No track on this server has that layout any more. */
  removed: boolean;
}

export interface Leaderboard {
  track: string;
  rules: Rules;
  bestLaps: BestLap[];
}
