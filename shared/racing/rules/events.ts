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
  | { type: 'hit'; slot: number; by: 'rocket' | 'drone'; cause: number };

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
