export { MAX_PEERS } from '../../engine/topologies/peer/coordinator.ts';

import { TICKS_PER_S } from '../sim/time.ts';
import type { Track, TrackSource } from '../track/track.ts';

export const RULES = ['classic', 'arcade'] as const;
export type Rules = (typeof RULES)[number];

/** Who simulates the cars: the server, or each player's own browser. */
export const MODES = ['server', 'p2p'] as const;
export type Mode = (typeof MODES)[number];

/** In a timed session the best valid lap ranks, and anyone may join or restart until the flag. */
export const TIMED_KINDS = ['practice', 'qualifying', 'trial'] as const;
export const SESSION_KINDS = ['race', ...TIMED_KINDS] as const;
export type SessionKind = (typeof SESSION_KINDS)[number];

export const MAX_LAPS = 99;
export const MAX_SESSION_S = 3600;
/** In code points. */
export const MAX_NAME_LENGTH = 16;

/** Long enough to load the track and to gather a hundred clock probes. */
export const COUNTDOWN_TICKS = 5 * TICKS_PER_S;

/** The cars' paint, one for each place on a full grid. */
export const COLOURS = [
  { name: 'Red', hex: '#e6282b' },
  { name: 'Blue', hex: '#2563eb' },
  { name: 'Yellow', hex: '#fbd116' },
  { name: 'Green', hex: '#16a34a' },
  { name: 'Orange', hex: '#ff8410' },
  { name: 'Purple', hex: '#8b46e8' },
  { name: 'Cyan', hex: '#1fd0e6' },
  { name: 'Pink', hex: '#ff6fb5' },
  { name: 'White', hex: '#f1f3f5' },
  { name: 'Lime', hex: '#a3e635' },
  { name: 'Teal', hex: '#0e9488' },
  { name: 'Maroon', hex: '#96203f' },
  { name: 'Sky', hex: '#8ec5ff' },
  { name: 'Bronze', hex: '#b07a3a' },
  { name: 'Navy', hex: '#263a8f' },
  { name: 'Graphite', hex: '#555c68' },
] as const;

export interface Entrant {
  name: string;
  /** An index into `COLOURS`. */
  colour: number;
  /** Driven by the server, to fill the grid. */
  bot: boolean;
  /** A slot of a timed session that nobody has taken yet. Its car is `GONE`, and it is in no ranking. */
  spare?: boolean;
}

export interface TimedSession {
  kind: (typeof TIMED_KINDS)[number];
  /** From the lights to the flag. A lap begun before the flag counts. */
  seconds: number;
  /** Cars collide. Without it they are ghosts. */
  contact?: boolean;
}

/**
 * A fast way round within track limits, against which a cut's gain is measured, with one value for each of the track's
 * nodes. The setup carries it, so that tuning the bots' racing line changes no stored race.
 */
export interface ReferenceLine {
  /** The line's length from each node to the next. */
  spansCm: readonly number[];
  /** The highest speed at which a car on the line makes the corners ahead. */
  speedsDmPerS: readonly number[];
}

/** All that is fixed before a race starts. It is plain JSON, and every screen gets the same. */
export interface RaceSetup {
  /** Counts a room's races. Packets carry its low bits, so that a straggler from the last race is ignored. */
  heat: number;
  track: TrackSource;
  /** 0 in a timed session. */
  laps: number;
  rules: Rules;
  /** In grid order. An entrant's index is its slot. */
  entrants: readonly Entrant[];
  /** The tick at which the lights go out. */
  startTick: number;
  /** When every player is out but one of them gave up to watch, the bots race on. Without it the race ends there. */
  botsRaceOn?: boolean;
  /** Cars that were still racing at the end rank above those that retired earlier. Without it, distance alone ranks. */
  runnersRankFirst?: boolean;
  /** All four wheels off the road spoils a lap, and in a race a cut that gains time is penalised. */
  trackLimits?: ReferenceLine;
  /** Without it, the session is a race. */
  timed?: TimedSession;
}

export function kindOfSession({ timed }: RaceSetup): SessionKind {
  return timed?.kind ?? 'race';
}

/** A race's setup, with the track that is built from it. */
export interface Course {
  setup: RaceSetup;
  track: Track;
}
