export const RETIREMENTS = ['surrendered', 'disconnected', 'idle', 'timeout'] as const;
/** Why a car did not finish. */
export type Retirement = (typeof RETIREMENTS)[number];

/** What a race announces. Times count from the lights, in milliseconds rounded to the microsecond. */
export type EventPayload =
  | { type: 'countdown'; startTick: number }
  | { type: 'split'; slot: number; timeMs: number }
  | { type: 'lap'; slot: number; timeMs: number }
  | { type: 'finish'; slot: number; timeMs: number }
  | { type: 'retire'; slot: number; reason: Retirement; distanceM: number }
  | { type: 'disconnect'; slot: number }
  | { type: 'reconnect'; slot: number }
  | { type: 'end' }
  | RocketLaunch
  | DroneSpawn
  | { type: 'score'; slot: number; rocket: number; drone: number }
  | { type: 'hit'; slot: number; by: 'rocket' | 'drone'; cause: number }
  /** All four wheels left the road, which spoils the lap that the car is on. */
  | { type: 'off'; slot: number }
  | Cut
  /** In a timed session, a run's first lap began. With no time, the car is back at the start of its run-up. */
  | { type: 'run'; slot: number; timeMs: number | null }
  | Join;

/** In a race, the car left the road at `timeMs` and gained by it. The penalty is added to its race time. */
export interface Cut {
  type: 'cut';
  slot: number;
  timeMs: number;
  gainedMs: number;
  penaltyMs: number;
}

/** A driver takes a spare slot of a timed session, or goes out again in their own. */
export interface Join {
  type: 'join';
  slot: number;
  name: string;
  colour: number;
}

/** `shot` is the shooter's wrapping counter, by which it knows the rocket that it has already drawn. */
export interface RocketLaunch {
  type: 'rocket';
  slot: number;
  shot: number;
  x: number;
  y: number;
  headingRad: number;
  segment: number;
}

/** A drone sweeps across the road at `distanceM`, once in `periodTicks`. */
export interface DroneSpawn {
  type: 'drone';
  distanceM: number;
  periodTicks: number;
}

/** Ids count from 0 with no gaps. A rocket or a drone is known by the id of the event that made it. */
export type RaceEvent<What extends EventPayload = EventPayload> = What & { id: number; tick: number };
