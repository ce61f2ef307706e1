import { length } from '../math/scalar.ts';
import { Peer } from '../racing/peer/peer.ts';
import type { Frame, RaceClient } from '../racing/race-client.ts';
import type { Pose } from '../racing/sim/pose.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import { ContactLog } from './contact-log.ts';
import { count } from './histogram.ts';
import type { Pilot } from './pilot.ts';
import { GRID_MS, ScreenMeter } from './screen-meter.ts';
import { addRate, type Metrics, metricsOf, poolTallies, type Tally } from './tally.ts';
import { Truth } from './truth.ts';
import { LocalClock } from './virtual-time.ts';

interface Watched {
  screen: ScreenMeter;
  clock: LocalClock;
  /** The moments at which a control moved, in true time, and the tick that took each up, as far as one has. */
  movesMs: number[];
  moveTicks: number[];
  /** By slot: how many of that driver's moves this screen has shown. */
  shownMoves: number[];
}

/** Measures a race from the screens of its drivers, simulated or real. It only watches, and changes nothing. */
export class RaceMeter {
  readonly #watched = new Map<number, Watched>();
  #truths: Truth[] = [];
  #skewsMs: number[] = [];

  /** Latency is measured from a `pilot`'s moves. `clock` is the client's, if it does not run on true time. */
  watch(client: RaceClient, pilot: Pilot | null = null, clock = new LocalClock()): void {
    const { slot, setup } = client;
    if (slot === null) return;
    if (this.#truths.length === 0) this.#truths = setup.entrants.map(() => new Truth());
    this.#skewsMs = setup.entrants.map(() => 0);
    const screen = new ScreenMeter(client, slot, this.#truths);
    const watched: Watched = { screen, clock, movesMs: [], moveTicks: [], shownMoves: setup.entrants.map(() => 0) };
    const { movesMs, moveTicks } = watched;
    this.#watched.set(slot, watched);
    if (pilot) pilot.onMove = (atMs) => movesMs.push(clock.trueMs(atMs));
    client.taps = {
      learned: (car, tick, pose) => this.learn(car, tick, pose),
      sampled: (tick, _input, atMs) => {
        while (movesMs[moveTicks.length] <= clock.trueMs(atMs)) moveTicks.push(tick);
      },
      corrected: (distanceM) => screen.racing && count(screen.tally.correctionM, distanceM),
    };
  }

  /** Clients pass on what they are told of the truth. A simulated server can tell all of it. */
  learn(slot: number, tick: number, pose: Pose): void {
    this.#truths[slot]?.add(tick, pose);
  }

  /** Where a car really is at a moment of the shared clock, if that is known yet. */
  truePose(slot: number, timeMs: number, out: Pose): Pose | null {
    return this.#truths[slot].at(timeMs, out);
  }

  /** Call it with each frame. `trueClockMs` is the server's clock, where that can be read. A clock master's is found here. */
  observe(client: RaceClient, frame: Frame, nowMs: number, trueClockMs: number | null = null): void {
    const viewer = client.slot === null ? undefined : this.#watched.get(client.slot);
    if (!viewer) return;
    const { screen } = viewer;
    const clockMs = client.clockMs(viewer.clock.localMs(nowMs));
    let keeperMs = trueClockMs;
    for (const [slot, other] of this.#watched) {
      this.#noteMovesShown(viewer, slot, other, nowMs);
      const owner = other.screen.client;
      if (!(owner instanceof Peer)) continue;
      const ownerMs = owner.clockMs(other.clock.localMs(nowMs));
      this.#skewsMs[slot] = ownerMs !== null && clockMs !== null ? ownerMs - clockMs : 0;
      if (owner.isClockMaster) keeperMs = ownerMs;
    }
    screen.observe(frame, nowMs, this.#skewsMs);
    if (!screen.racing || clockMs === null) return;
    count(screen.tally.ownCarAgeMs, (keeperMs ?? clockMs) - frame.raceTimeMs - client.setup.startTick * TICK_MS);
    const isKeeper = client instanceof Peer && client.isClockMaster;
    if (keeperMs !== null && !isKeeper) count(screen.tally.clockErrorMs, Math.abs(clockMs - keeperMs));
  }

  /** One driver's screen, over the whole race. */
  player(slot: number): Metrics {
    const screen = this.#watched.get(slot)?.screen;
    screen?.judge(true);
    return metricsOf(screen?.tally ?? poolTallies());
  }

  /** What one driver's screen has shown since the last call, for a live chart. It is then left out of the totals. */
  drain(slot: number): Tally {
    const screen = this.#watched.get(slot)?.screen;
    if (!screen) return poolTallies();
    screen.judge(false);
    const { tally } = screen;
    screen.tally = poolTallies();
    return tally;
  }

  /** One driver's screen, and the contacts that the driver was party to. Call it when the race is over. */
  playerTally(slot: number): Tally {
    const screen = this.#watched.get(slot)?.screen;
    if (!screen) return poolTallies();
    screen.judge(true);
    const tally = poolTallies([screen.tally]);
    for (const [otherSlot, other] of this.#watched) {
      const [ours, theirs] = [screen.contacts[otherSlot], other.screen.contacts[slot]];
      const disputed = ours.countMissedBy(theirs) + theirs.countMissedBy(ours);
      addRate(tally, 'contactDisagreementPct', disputed, (ours.spells.length + theirs.spells.length + disputed) / 2);
    }
    return tally;
  }

  /** Every screen together. Call it when the race is over. */
  total(): Tally {
    const screens = new Map([...this.#watched].map(([slot, { screen }]) => [slot, screen]));
    for (const screen of screens.values()) screen.judge(true);
    const tally = poolTallies([...screens.values()].map((screen) => screen.tally));
    const [first] = screens.values();
    if (!first) return tally;
    for (const [slot, screen] of screens) {
      for (const [otherSlot, other] of screens) {
        const seen = screen.contacts[otherSlot];
        const alone = seen.countMissedBy(other.contacts[slot]);
        // A contact that both saw is met twice in this loop.
        addRate(tally, 'contactDisagreementPct', alone, alone + (seen.spells.length - alone) / 2);
      }
    }
    const finishers = first.client.board.results().filter(({ status }) => status === 'finished');
    for (const [index, ahead] of finishers.entries()) {
      for (const behind of finishers.slice(index + 1)) {
        const isSwapped = ({ finishesMs }: ScreenMeter) =>
          (finishesMs[behind.slot] ?? Infinity) < (finishesMs[ahead.slot] ?? -Infinity);
        addRate(tally, 'finishDisagreementPct', [...screens.values()].some(isSwapped) ? 1 : 0, 1);
      }
    }
    this.#addPace(tally, first.client);
    return tally;
  }

  #noteMovesShown({ screen, shownMoves }: Watched, slot: number, { movesMs, moveTicks }: Watched, nowMs: number): void {
    if (shownMoves[slot] === moveTicks.length) return;
    const { client, tally } = screen;
    const shownTick = client.shownInputTick(slot);
    const counts = screen.racing && client.board.scores[slot].status === 'racing';
    const histogram = slot === client.slot ? tally.inputToOwnScreenMs : tally.inputToRemoteScreenMs;
    for (; moveTicks[shownMoves[slot]] <= shownTick; shownMoves[slot]++) {
      if (counts) count(histogram, nowMs - movesMs[shownMoves[slot]]);
    }
  }

  /** How hard the race was, from the true cars. */
  #addPace(tally: Tally, { setup, track, board }: RaceClient): void {
    const firstTick = setup.startTick + GRID_MS / TICK_MS;
    const outTicks = setup.entrants.map(
      (_, slot) =>
        board.log.find((event) => (event.type === 'finish' || event.type === 'retire') && event.slot === slot)?.tick,
    );
    const lastTicks = this.#truths.map((truth, slot) => outTicks[slot] ?? truth.newestMs / TICK_MS);
    let contacts = 0;
    for (const [slot, truth] of this.#truths.entries()) {
      const logs = this.#truths.slice(0, slot).map(() => new ContactLog());
      for (let tick = Math.round(firstTick); tick <= lastTicks[slot]; tick++) {
        const pose = truth.atTick(tick);
        if (!pose) continue;
        addRate(tally, 'meanSpeedMps', length(pose.vx, pose.vy), 1);
        for (const [otherSlot, log] of logs.entries()) {
          const other = this.#truths[otherSlot].atTick(tick);
          if (other) log.look(track, pose, other, tick * TICK_MS);
        }
      }
      for (const log of logs) contacts += log.spells.length;
    }
    addRate(tally, 'contactsPerMinute', contacts, (Math.max(...lastTicks, firstTick) - firstTick) * (TICK_MS / 60_000));
  }
}
