import { kindOfSession, type RaceSetup } from '../../shared/racing/rules/setup.ts';
import { TOPOLOGIES } from '../../shared/racing/topologies.ts';
import { type Departure, EndingRecorder, type StopReason } from '../../shared/room/ending.ts';
import type { RoomLifecycle } from '../../shared/room/lifecycle.ts';
import type { Outcome, RaceStorage } from '../../shared/room/view.ts';
import type { FinishedRace } from '../store/finished-race.ts';
import { AuthoritativeMatch } from './authoritative-match.ts';
import { HeadlessDrivers } from './headless-drivers.ts';
import type { Match, MatchRoom } from './match.ts';
import { PeerMatch } from './peer-match.ts';
import { storeRace } from './race-storage.ts';
import type { RoomDrivers } from './room-drivers.ts';

const MATCHES = { server: AuthoritativeMatch, p2p: PeerMatch };

interface RunnerRoom extends Pick<MatchRoom, 'context' | 'connections' | 'fail'> {
  readonly code: string;
  readonly lifecycle: RoomLifecycle;
  readonly drivers: RoomDrivers;
  /** Called once for each race, when its players have first been told its outcome. */
  onOutcome(outcome: Outcome): void;
}

/** Runs a room's races one after another: begins each one's match, stores its result, and announces its outcome. */
export class MatchRunner {
  /** Of the race that is on, or whose results are up. */
  match: Match | null = null;
  outcome: Outcome | null = null;
  /** Resolves once the players have been told the outcome of the last race that ended. */
  announced: Promise<void> = Promise.resolve();
  readonly headless = new HeadlessDrivers();
  readonly #room: RunnerRoom;
  #ending = new EndingRecorder();

  constructor(room: RunnerRoom) {
    this.#room = room;
  }

  begin(setup: RaceSetup): void {
    const { context, connections, fail, lifecycle, drivers } = this.#room;
    // Peers have a fixed mesh and time their own laps, so the server simulates every timed session.
    const mode = setup.timed ? 'server' : lifecycle.mode;
    const room: MatchRoom = {
      context,
      connections,
      fail,
      finish: (results, replay, ghosts) => this.#finish({ mode, setup, results, replay, ghosts }),
      storeLap: (lap) => {
        if (!this.headless.isMeasurement) void drivers.saveRace(this.#asStored(lap));
      },
    };
    this.#ending = new EndingRecorder();
    this.headless.beginRace();
    drivers.beginRace();
    this.match?.dispose();
    this.match = new MATCHES[mode](room, setup);
    this.match.begin([...lifecycle.members.values()].filter((member) => member.connected));
    const race = { room: this.#room.code, mode, track: setup.track.name, cars: setup.entrants.length };
    context.log.info(race, 'a race began');
  }

  /** Ends the race as it stands. */
  end(reason: StopReason): void {
    this.#ending.stop(reason);
    this.match?.end();
  }

  /** Drops the race, with no result. */
  discard(): void {
    this.match?.dispose();
    this.match = null;
  }

  /** In a timed session, puts a member's car on the track. Returns whether that gave them a slot. */
  enterSession(id: string): boolean {
    const { members, raceIsOn, round } = this.#room.lifecycle;
    const member = members.get(id);
    if (!member || !raceIsOn || round?.mayDrive(member) === false) return false;
    const slot = this.match?.enter?.(member, [...members.values()]) ?? null;
    if (slot === null || slot === member.slot) return false;
    Object.assign(member, { slot, spectating: false });
    return true;
  }

  /** Sends a member the race, if one is on. */
  connect(id: string): void {
    const { members, raceIsOn } = this.#room.lifecycle;
    const member = members.get(id);
    if (member && raceIsOn) this.match?.connect(member);
  }

  /** `departure` is null for a member who has reconnected. */
  noteDeparture(id: string, departure: Departure | null): void {
    this.#ending.noteDeparture(this.#room.lifecycle.members.get(id)?.slot ?? null, departure);
  }

  #finish(finished: FinishedRace): void {
    const { context, lifecycle, drivers, fail } = this.#room;
    const { mode, setup, results } = finished;
    // A race that every player left in their first lap would only clutter the results.
    const abandoned = lifecycle.members.size === 0 && results.every(({ bot, lapsMs }) => bot || lapsMs.length === 0);
    const started = lifecycle.hasStarted(performance.now());
    const round = lifecycle.round?.endSession(results, started, performance.now());
    context.counters.racesFinished++;
    const outcome = {
      heat: setup.heat,
      kind: kindOfSession(setup),
      started,
      trackTitle: setup.track.title,
      laps: setup.laps,
      selfReported: !TOPOLOGIES[mode].hasAuthority,
      results,
      measurement: this.headless.isMeasurement,
      ...this.#ending.explain(setup, results),
    };
    // A time trial's laps were stored as they were set.
    const isKept = started && !abandoned && !outcome.measurement && outcome.kind !== 'trial';
    const race = isKept ? this.#asStored({ ...finished, round }) : null;
    const report = (storage: RaceStorage) => this.#announce({ ...outcome, ...storage });
    this.announced = storeRace(drivers.saveRace, race, report).catch(fail);
  }

  #asStored(race: FinishedRace): FinishedRace {
    const unranked = this.#room.context.settings.trackLimits && !race.setup.trackLimits;
    return { ...race, results: this.headless.markAsBots(race.results), unranked };
  }

  /** A race that had to wait is announced again once it is stored, unless a later one has ended by then. */
  #announce(outcome: Outcome): void {
    const lastHeat = this.outcome?.heat ?? 0;
    if (outcome.heat < lastHeat) return;
    this.outcome = outcome;
    for (const connection of this.#room.connections.values()) connection.tell('outcome', outcome);
    if (outcome.heat > lastHeat) this.#room.onOutcome(outcome);
  }
}
