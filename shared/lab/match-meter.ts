import type { State } from '../engine/game.ts';
import { createMotion } from '../engine/interpolation/motion.ts';
import { Layout } from '../engine/layout.ts';
import { length } from '../math/scalar.ts';
import { ContactLog } from './contact-log.ts';
import { ControlLog } from './control-log.ts';
import { count } from './histogram.ts';
import type { AnyClient, FrameOf, Scoring } from './lab-game.ts';
import type { Pilot } from './pilot.ts';
import { HINDSIGHT_MS, ScreenMeter, SETTLE_MS } from './screen-meter.ts';
import { addRate, poolTallies, type Tally } from './tally.ts';
import { Truth } from './truth.ts';
import { LocalClock } from './virtual-time.ts';

interface Watched<GameClient extends AnyClient> {
  screen: ScreenMeter<GameClient>;
  controls: ControlLog;
  clock: LocalClock;
  /** The moments at which a control moved, in true time, and the tick that took each up, as far as one has. */
  movesMs: number[];
  moveTicks: number[];
  /** By player: how many of that player's moves this screen has shown. */
  shownMoves: number[];
}

const motion = createMotion();

/** Measures a match from the screens of its players, simulated or real. It only watches, and changes nothing. */
export class MatchMeter<GameClient extends AnyClient> {
  readonly truth: Truth;
  readonly #scoring: Scoring<GameClient>;
  readonly #layout: Layout;
  readonly #firstTick: number;
  /** By player. */
  readonly #watched = new Map<number, Watched<GameClient>>();

  constructor(scoring: Scoring<GameClient>) {
    this.#scoring = scoring;
    this.#layout = new Layout(scoring.game);
    this.#firstTick = Math.round((scoring.startMs + SETTLE_MS) / this.#layout.tickMs);
    this.truth = new Truth(this.#layout);
  }

  /** Latency is measured from a `pilot`'s moves. `clock` is the client's, if it does not run on true time. */
  watch(client: GameClient, pilot: Pick<Pilot, 'onMove'> | null = null, clock = new LocalClock()): void {
    if (client.player === null) return;
    const screen = new ScreenMeter(this.#scoring, client, this.truth);
    const controls = new ControlLog(this.#firstTick);
    const movesMs: number[] = [];
    const moveTicks: number[] = [];
    const shownMoves = new Array<number>(this.#layout.players).fill(0);
    this.#watched.set(client.player, { screen, controls, clock, movesMs, moveTicks, shownMoves });
    if (pilot) pilot.onMove = (atMs) => movesMs.push(clock.trueMs(atMs));
    client.taps = {
      learned: (body, tick, state) => this.truth.add(body, tick, state),
      sampled: (tick, input, atMs) => {
        controls.noteSampled(tick, input);
        while (movesMs[moveTicks.length] <= clock.trueMs(atMs)) moveTicks.push(tick);
      },
      committed: (tick, input) => controls.noteRan(tick, input),
      corrected: (distanceM) => screen.isCounting && count(screen.tally.correctionM, distanceM),
    };
  }

  /** Clients pass on what they are told of the truth. A simulated server can tell all of it, after each tick. */
  readonly noteServerTick = (tick: number, state: State, inputs: Int32Array): void => {
    for (const body of this.#layout.bodies.keys()) this.truth.add(body, tick, state);
    for (const [player, { controls }] of this.#watched) controls.noteRan(tick - 1, inputs[player]);
  };

  /** By player: how far the clock that times that player's true states is ahead of this client's. */
  skewsMs({ player, ownsBodies }: GameClient, nowMs: number): number[] {
    const skewsMs = new Array<number>(this.#layout.players).fill(0);
    const ownMs = ownsBodies && player !== null ? this.#clockMs(player, nowMs) : null;
    if (ownMs === null) return skewsMs;
    for (const other of this.#watched.keys()) skewsMs[other] = (this.#clockMs(other, nowMs) ?? ownMs) - ownMs;
    return skewsMs;
  }

  /** Call it with each frame. `serverMs` is the server's clock, where that can be read. A clock master's is found here. */
  observe(client: GameClient, frame: FrameOf<GameClient>, nowMs: number, serverMs: number | null = null): void {
    const viewer = client.player === null ? undefined : this.#watched.get(client.player);
    if (!viewer || client.player === null) return;
    const { screen } = viewer;
    let trueMs = serverMs;
    for (const [player, other] of this.#watched) {
      this.#noteMovesShown(viewer, player, other, nowMs);
      if (other.screen.client.isClockMaster) trueMs = this.#clockMs(player, nowMs);
    }
    screen.observe(frame, nowMs, this.skewsMs(client, nowMs));
    const clockMs = this.#clockMs(client.player, nowMs);
    if (!screen.isCounting || clockMs === null) return;
    count(screen.tally.ownCarAgeMs, (trueMs ?? clockMs) - frame.timeMs);
    if (trueMs !== null && !client.isClockMaster) count(screen.tally.clockErrorMs, Math.abs(clockMs - trueMs));
  }

  /** What one player's screen has shown since the last call, for a live chart. It is then left out of the totals. */
  drain(player: number): Tally {
    const screen = this.#judge(player, false);
    if (!screen) return poolTallies();
    const { tally } = screen;
    screen.tally = poolTallies();
    return tally;
  }

  /** One player's screen, and the contacts that the player was party to. Call it when the match is over. */
  playerTally(player: number): Tally {
    const screen = this.#judge(player, true);
    const tally = poolTallies(screen ? [screen.tally] : []);
    for (const other of this.#watched.keys()) if (screen && other !== player) this.#addContacts(tally, player, other);
    return tally;
  }

  /** Every screen together. Call it when the match is over. */
  total(): Tally {
    const players = [...this.#watched.keys()];
    const screens = players.flatMap((player) => this.#judge(player, true) ?? []);
    const tally = poolTallies(screens.map((screen) => screen.tally));
    if (screens.length === 0) return tally;
    for (const player of players)
      for (const other of players) if (other < player) this.#addContacts(tally, player, other);
    const finishers = this.#scoring.finish?.order(screens[0].client) ?? [];
    for (const [index, ahead] of finishers.entries()) {
      for (const behind of finishers.slice(index + 1)) {
        const isSwapped = screens.some(
          ({ finishesMs }) => (finishesMs[behind] ?? Infinity) < (finishesMs[ahead] ?? -Infinity),
        );
        addRate(tally, 'finishDisagreementPct', Number(isSwapped), 1);
      }
    }
    this.#addPace(tally, screens[0].client);
    return tally;
  }

  #clockMs(player: number, nowMs: number): number | null {
    const watched = this.#watched.get(player);
    return watched ? watched.screen.client.clockMs(watched.clock.localMs(nowMs)) : null;
  }

  /** The tick at which a player's part ended, or else the newest at which their body is known. */
  #lastTick(client: GameClient, player: number): number {
    return this.#scoring.endTick?.(client, player) ?? this.truth.newestTick(this.#layout.bodyOf(player));
  }

  #judge(player: number, isOver: boolean): ScreenMeter<GameClient> | undefined {
    const watched = this.#watched.get(player);
    if (!watched) return undefined;
    const { screen, controls } = watched;
    const unsettledTicks = isOver ? 0 : HINDSIGHT_MS / this.#layout.tickMs;
    screen.judge(isOver);
    controls.judge(this.#lastTick(screen.client, player) - unsettledTicks, screen.tally);
    return screen;
  }

  #addContacts(tally: Tally, player: number, other: number): void {
    const seenBy = (viewer: number, of: number) => this.#watched.get(viewer)?.screen.contacts[this.#layout.bodyOf(of)];
    const [ours, theirs] = [seenBy(player, other), seenBy(other, player)];
    if (!ours || !theirs) return;
    const disputed = ours.countMissedBy(theirs) + theirs.countMissedBy(ours);
    // A contact that both saw is in both logs.
    addRate(tally, 'contactDisagreementPct', disputed, (ours.contacts.length + theirs.contacts.length + disputed) / 2);
  }

  #noteMovesShown(viewer: Watched<GameClient>, player: number, mover: Watched<GameClient>, nowMs: number): void {
    const { screen, shownMoves } = viewer;
    const { movesMs, moveTicks } = mover;
    if (shownMoves[player] === moveTicks.length) return;
    const { client, tally } = screen;
    const shownTick = client.shownInputTick(player);
    const counts = screen.isCounting && screen.isPlaying(player);
    const histogram = player === client.player ? tally.inputToOwnScreenMs : tally.inputToRemoteScreenMs;
    for (; moveTicks[shownMoves[player]] <= shownTick; shownMoves[player]++) {
      if (counts) count(histogram, nowMs - movesMs[shownMoves[player]]);
    }
  }

  /** How hard the match was, from the players' true bodies. */
  #addPace(tally: Tally, client: GameClient): void {
    const { truth } = this;
    const layout = this.#layout;
    const bodies = Array.from({ length: layout.players }, (_, player) => layout.bodyOf(player));
    const lastTicks = bodies.map((_, player) => this.#lastTick(client, player));
    let contacts = 0;
    for (const [player, body] of bodies.entries()) {
      const others = bodies.slice(0, player).map((other) => ({ other, log: new ContactLog() }));
      for (let tick = this.#firstTick; tick <= lastTicks[player]; tick++) {
        const state = truth.stateAt(body, tick);
        if (!state) continue;
        layout.readMotion(state, body, motion);
        addRate(tally, 'meanSpeedMps', length(motion.vx, motion.vy), 1);
        for (const { other, log } of others) {
          if (truth.stateAt(other, tick) && this.#scoring.touch?.(state, body, other))
            log.noteTouch(tick * layout.tickMs);
        }
      }
      for (const { log } of others) contacts += log.contacts.length;
    }
    const minutes = ((Math.max(...lastTicks, this.#firstTick) - this.#firstTick) * layout.tickMs) / 60_000;
    if (this.#scoring.touch) addRate(tally, 'contactsPerMinute', contacts, minutes);
  }
}
