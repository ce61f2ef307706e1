// /metrics, in Prometheus's units. Nothing here runs on a timer: what can be counted is counted when it is asked for.
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Cluster } from '../cluster.ts';
import type { RoomRegistry } from '../rooms/room-registry.ts';
import type { Store } from '../store/store.ts';
import type { DropCause } from '../transport/client-connection.ts';

/** A tick lasts 16.7 ms. */
const LATENESS_BUCKETS_S = [0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 0.25];
const ROUND_TRIP_BUCKETS_S = [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1];

/** A series that began at its first drop would hide that drop from `rate()`. */
const NO_DROPS: Record<DropCause, 0> = { malformed: 0, oversized: 0, rate: 0, 'relay-budget': 0, backlog: 0 };

export class Metrics {
  readonly contentType = Registry.PROMETHEUS_CONTENT_TYPE;
  readonly #histograms = new Registry();
  readonly #lateness = this.#histogram('tick_lateness', 'How late each tick of a race began', LATENESS_BUCKETS_S);
  readonly #roundTrips = this.#histogram('round_trip', "Players' round trips to the server", ROUND_TRIP_BUCKETS_S);

  tickRan(latenessMs: number): void {
    this.#lateness.observe(latenessMs / 1000);
  }

  roundTrip(rttMs: number): void {
    this.#roundTrips.observe(rttMs / 1000);
  }

  text({ registry, store, cluster }: { registry: RoomRegistry; store: Store; cluster?: Cluster }): Promise<string> {
    const now = new Registry();
    const gauge = (name: string, help: string, ...labelNames: string[]) =>
      new Gauge({ name, help, labelNames, registers: [now] });
    const counter = (name: string, help: string, ...labelNames: string[]) =>
      new Counter({ name, help, labelNames, registers: [now] });

    const rooms = registry.rooms();
    const seated = rooms.flatMap((room) => room.players);
    const players = gauge('chicane_players', 'Connected players and spectators', 'transport');
    for (const transport of ['udp', 'ws']) {
      players.set({ transport }, seated.filter((player) => player.transport === transport).length);
    }
    gauge('chicane_rooms', 'Open rooms').set(rooms.length);
    gauge('chicane_unsaved_races', 'Races that wait for the database or the disk').set(store.waitingRaces);
    if (cluster) gauge('chicane_redis_up', 'Whether Redis answers').set(Number(cluster.isUp));

    const { racesFinished, roomsFailed, stateRepairs, refusals, drops } = registry.counters;
    counter('chicane_races_total', 'Races that have ended').inc(racesFinished);
    counter('chicane_room_failures_total', 'Rooms closed by an error').inc(roomsFailed);
    counter('chicane_state_repairs_total', 'Times that a client failed a checksum and was sent state').inc(
      stateRepairs,
    );
    const refused = counter('chicane_refusals_total', 'Players turned away', 'reason');
    for (const [reason, count] of refusals) refused.inc({ reason }, count);
    const dropped = counter('chicane_drops_total', 'Packets and connections dropped', 'cause');
    for (const [cause, count] of [...Object.entries(NO_DROPS), ...drops]) dropped.inc({ cause }, count);

    const { user, system } = process.cpuUsage();
    counter('process_cpu_seconds_total', 'CPU time used').inc((user + system) / 1e6);
    gauge('process_resident_memory_bytes', 'Resident memory').set(process.memoryUsage.rss());
    gauge('process_start_time_seconds', 'When the process started').set(Math.round(performance.timeOrigin / 1000));
    return Registry.merge([now, this.#histograms]).metrics();
  }

  #histogram(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({ name: `chicane_${name}_seconds`, help, buckets, registers: [this.#histograms] });
  }
}
