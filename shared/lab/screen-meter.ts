import { createMotion, type Motion } from '../engine/interpolation/motion.ts';
import { length } from '../math/scalar.ts';
import { ContactLog } from './contact-log.ts';
import { count } from './histogram.ts';
import type { AnyClient, FrameOf, Scoring } from './lab-game.ts';
import { addRate, poolTallies, type Tally } from './tally.ts';
import type { Truth } from './truth.ts';

/** The figures start this long after play does, when the slowest view has caught up with it. */
export const SETTLE_MS = 500;
// These three are in multiples of the game's tolerance.
/** A body that truly covers more than this in a second must be seen to move. */
const MOVING = 5;
/** One that is drawn to move less than this in a frame is standing still. */
const STILL = 1e-4;
/** One that is drawn further than this from where its motion led has jumped. */
const JUMP = 0.5;
/** A frame is judged once the truth is known this far past it, so that a coming respawn is known too. */
export const HINDSIGHT_MS = 500;
/** Two seconds of frames. */
const MAX_UNJUDGED = 240;

/** A body as one frame drew it. `trueMs` is the frame's moment on the clock that the body's truth goes by. */
interface Sighting {
  body: number;
  trueMs: number;
  x: number;
  y: number;
  /** Its move since the last frame. */
  dx: number;
  dy: number;
  /** How far that is from where its velocity in the last frame led. */
  strayedM: number;
}

const drawn = createMotion();
const actual = createMotion();
const earlier = createMotion();

/** Watches what one player's screen shows. */
export class ScreenMeter<GameClient extends AnyClient> {
  readonly client: GameClient;
  /** By body: the contacts with the own body that this screen showed. */
  readonly contacts: ContactLog[];
  /** By player: when this screen showed them finishing, in true time. */
  readonly finishesMs: (number | undefined)[] = [];
  tally: Tally = poolTallies();
  readonly #scoring: Scoring<GameClient>;
  readonly #truth: Truth;
  readonly #ownBody: number;
  readonly #last: Motion[];
  readonly #unjudged: { timeMs: number; elapsedMs: number; sightings: Sighting[] }[] = [];
  #lastAtMs: number | null = null;
  #isCounting = false;

  constructor(scoring: Scoring<GameClient>, client: GameClient, truth: Truth) {
    this.client = client;
    this.#scoring = scoring;
    this.#truth = truth;
    this.#ownBody = truth.layout.bodyOf(client.player);
    this.contacts = truth.layout.bodies.map(() => new ContactLog());
    this.#last = truth.layout.bodies.map(createMotion);
  }

  /** Whether the last frame counted: play had begun, and this player's part was not over. */
  get isCounting(): boolean {
    return this.#isCounting;
  }

  isPlaying(player: number | null): boolean {
    return player === null || this.#scoring.endTick?.(this.client, player) === undefined;
  }

  /** `skewsMs` says, by player, how far the clock that times their bodies' true states is ahead of this screen's. */
  observe(frame: FrameOf<GameClient>, nowMs: number, skewsMs: readonly number[]): void {
    const { layout } = this.#truth;
    const { state, timeMs } = frame;
    const elapsedMs = nowMs - (this.#lastAtMs ?? nowMs);
    const sightings: Sighting[] = [];
    const hasBegun = timeMs > this.#scoring.startMs + SETTLE_MS && this.#lastAtMs !== null;
    this.#isCounting = hasBegun && this.isPlaying(this.client.player);
    for (let body = 0; body < layout.bodies.length; body++) {
      const owner = layout.owners[body];
      const last = this.#last[body];
      const { x, y } = layout.readMotion(state, body, drawn);
      if (this.#isCounting && this.isPlaying(owner)) {
        const dx = x - last.x;
        const dy = y - last.y;
        const strayedM = length(dx - (last.vx * elapsedMs) / 1000, dy - (last.vy * elapsedMs) / 1000);
        sightings.push({ body, trueMs: timeMs + (owner === null ? 0 : skewsMs[owner]), x, y, dx, dy, strayedM });
        if (body !== this.#ownBody && this.#scoring.touch?.(state, this.#ownBody, body))
          this.contacts[body].noteTouch(timeMs);
      }
      if (owner !== null) this.#noteFinish(frame, owner, length(drawn.vx, drawn.vy), nowMs);
      layout.readMotion(state, body, last);
    }
    this.#lastAtMs = nowMs;
    if (sightings.length > 0) this.#unjudged.push({ timeMs, elapsedMs, sightings });
    // Kept to the end, the frames of a long match would take gigabytes.
    if (this.#unjudged.length > MAX_UNJUDGED) this.judge(false);
  }

  /** Holds the frames against the truth, as far as it is known, or all of them when the match is over. */
  judge(all: boolean): void {
    const truth = this.#truth;
    const { tickMs, toleranceM, owners } = truth.layout;
    const untilMs = all ? Number.POSITIVE_INFINITY : truth.newestTick(this.#ownBody) * tickMs - HINDSIGHT_MS;
    const waiting = this.#unjudged.findIndex(({ timeMs }) => timeMs > untilMs);
    for (const { elapsedMs, sightings } of this.#unjudged.splice(0, waiting < 0 ? this.#unjudged.length : waiting)) {
      let [others, frozen, ownJumped] = [0, false, false];
      for (const sighting of sightings) {
        const { body, trueMs, x, y, dx, dy } = sighting;
        const isOwn = owners[body] === this.client.player;
        const isStill = length(dx, dy) < STILL * toleranceM;
        if (!isOwn) others++;
        if (isOwn) ownJumped ||= !isStill && this.#hasJumped(sighting, elapsedMs);
        else if (!truth.isRespawning(body, trueMs) && truth.locate(body, trueMs, actual)) {
          count(this.tally.opponentErrorM, length(x - actual.x, y - actual.y));
          frozen ||=
            length(actual.vx, actual.vy) > MOVING * toleranceM && (isStill || this.#hasJumped(sighting, elapsedMs));
        }
      }
      if (others > 0) addRate(this.tally, 'frozenFramePct', Number(frozen), 1);
      addRate(this.tally, 'ownJumpsPerMinute', Number(ownJumped), elapsedMs / 60_000);
    }
  }

  /** A body has jumped if neither its own velocity nor what the true body did, such as a bounce, accounts for its move. */
  #hasJumped({ body, trueMs, dx, dy, strayedM }: Sighting, elapsedMs: number): boolean {
    const truth = this.#truth;
    const limitM = JUMP * truth.layout.toleranceM;
    if (strayedM <= limitM || truth.isRespawning(body, trueMs)) return false;
    if (!truth.locate(body, trueMs, actual) || !truth.locate(body, trueMs - elapsedMs, earlier)) return true;
    return length(dx - (actual.x - earlier.x), dy - (actual.y - earlier.y)) > limitM;
  }

  #noteFinish(frame: FrameOf<GameClient>, player: number, speedMps: number, nowMs: number): void {
    if (this.finishesMs[player] !== undefined) return;
    const toGoM = this.#scoring.finish?.toGoM(this.client, frame, player) ?? null;
    // Those who finish within one frame are told apart by how far past the line they are drawn.
    if (toGoM !== null && toGoM <= 0) this.finishesMs[player] = nowMs + (1000 * toGoM) / Math.max(speedMps, 1);
  }
}
