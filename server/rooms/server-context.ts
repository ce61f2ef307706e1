import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { Round } from '../../shared/room/championship/round.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import type { Cluster } from '../cluster.ts';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import type { DriverDirectory } from '../store/driver-directory.ts';
import type { SaveRace } from '../store/finished-race.ts';
import type { DropCause } from '../transport/client-connection.ts';
import type { UdpListener } from '../transport/udp-listener.ts';
import type { Occupancy } from './occupancy.ts';
import type { Scheduler } from './scheduler.ts';
import type { TrackPlanner } from './track-planner.ts';

/** Totals since the server started. */
export class Counters {
  racesFinished = 0;
  roomsFailed = 0;
  stateRepairs = 0;
  readonly refusals = new Map<RefusalReason, number>();
  readonly drops = new Map<DropCause, number>();

  refuse(reason: RefusalReason): void {
    this.refusals.set(reason, (this.refusals.get(reason) ?? 0) + 1);
  }

  drop(cause: DropCause, count = 1): void {
    this.drops.set(cause, (this.drops.get(cause) ?? 0) + count);
  }
}

/** For histograms. */
interface RegistryObserver {
  /** For each tick of each race. */
  tickRan?(latenessMs: number): void;
  /** For each player, once a second. */
  roundTrip?(rttMs: number): void;
}

export interface RegistryOptions {
  settings: Settings;
  log: Log;
  /** This array and `rotation` change as tracks are published and removed. */
  tracks: readonly TrackSource[];
  /** The names of quick play's tracks, in order. */
  rotation: readonly string[];
  saveRace: SaveRace;
  findRound(code: string): Promise<Round | undefined>;
  drivers: DriverDirectory;
  observer?: RegistryObserver;
  cluster?: Cluster;
}

/** What all the rooms of one server share. */
export interface ServerContext extends RegistryOptions {
  udpListener: UdpListener;
  scheduler: Scheduler;
  occupancy: Occupancy;
  counters: Counters;
  planner: TrackPlanner;
  /** Set once the server only waits for its races to end before it stops. */
  draining: boolean;
}
