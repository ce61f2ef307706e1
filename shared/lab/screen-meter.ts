import { length } from '../math/scalar.ts';
import type { Frame, RaceClient } from '../racing/race-client.ts';
import { raceDistanceM } from '../racing/rules/places.ts';
import { SECTORS } from '../racing/rules/scoreboard.ts';
import { createPose } from '../racing/sim/pose.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import { ContactLog } from './contact-log.ts';
import { count } from './histogram.ts';
import { addRate, poolTallies, type Tally } from './tally.ts';
import type { Truth } from './truth.ts';

/** The figures start this long after the lights, when the slowest view has left the grid. */
export const GRID_MS = 500;
const MOVING_MPS = 5;
const STILL_M = 1e-4;
const JUMP_M = 0.5;
/** A frame is judged once the truth is known this far past it, so that a coming respawn is known too. */
const HINDSIGHT_MS = 500;
/** Two seconds of frames. */
const MAX_UNJUDGED = 240;

/** An opponent as one frame drew it. `trueMs` is the frame's moment on the clock that the car's truth goes by. */
interface Sighting {
  slot: number;
  trueMs: number;
  x: number;
  y: number;
  /** From the last frame, and from where its velocity in that frame led. */
  movedM: number;
  strayedM: number;
}

/** Watches what one driver's screen shows. */
export class ScreenMeter {
  readonly client: RaceClient;
  /** By opponent: the contacts that this driver saw. */
  readonly contacts: ContactLog[];
  /** By slot: when this screen showed the car finishing, in true time. */
  readonly finishesMs: (number | undefined)[] = [];
  tally: Tally = poolTallies();
  readonly #slot: number;
  readonly #truths: readonly Truth[];
  readonly #last: { x: number; y: number; vx: number; vy: number }[];
  readonly #unjudged: { ownMs: number; sightings: Sighting[] }[] = [];
  readonly #true = createPose();
  #lastAtMs: number | null = null;
  #racing = false;

  constructor(client: RaceClient, slot: number, truths: readonly Truth[]) {
    this.client = client;
    this.#slot = slot;
    this.#truths = truths;
    this.contacts = truths.map(() => new ContactLog());
    this.#last = truths.map(() => ({ x: 0, y: 0, vx: 0, vy: 0 }));
  }

  /** Whether the last frame counted: the driver had left the grid and not yet finished. */
  get racing(): boolean {
    return this.#racing;
  }

  /** `skewsMs` says, by slot, how far ahead of this screen's clock the car's owner's is. */
  observe({ cars, raceTimeMs }: Frame, nowMs: number, skewsMs: readonly number[]): void {
    const { board, track, setup } = this.client;
    const ownMs = raceTimeMs + setup.startTick * TICK_MS;
    const elapsedMs = nowMs - (this.#lastAtMs ?? nowMs);
    const sightings: Sighting[] = [];
    this.#racing = raceTimeMs > GRID_MS && board.scores[this.#slot].status === 'racing' && this.#lastAtMs !== null;
    for (let slot = 0; slot < cars.length; slot++) {
      const { x, y, vx, vy } = cars[slot];
      const last = this.#last[slot];
      if (this.#racing && slot !== this.#slot && board.scores[slot].status === 'racing') {
        const strayedM = length(x - last.x - (last.vx * elapsedMs) / 1000, y - last.y - (last.vy * elapsedMs) / 1000);
        sightings.push({ slot, trueMs: ownMs + skewsMs[slot], x, y, movedM: length(x - last.x, y - last.y), strayedM });
        this.contacts[slot].look(track, cars[this.#slot], cars[slot], ownMs);
      }
      if (board.scores[slot].splitsMs.length >= setup.laps * SECTORS - 1 && this.finishesMs[slot] === undefined) {
        const toGoM = setup.laps * track.lengthM - raceDistanceM(board, track, cars[slot], slot);
        // Cars that finish within one frame are told apart by how far past the line they are drawn.
        if (toGoM <= 0) this.finishesMs[slot] = nowMs + (1000 * toGoM) / Math.max(length(vx, vy), 1);
      }
      last.x = x;
      last.y = y;
      last.vx = vx;
      last.vy = vy;
    }
    this.#lastAtMs = nowMs;
    if (sightings.length > 0) this.#unjudged.push({ ownMs, sightings });
    // Kept to the end, the frames of a long race would take gigabytes.
    if (this.#unjudged.length > MAX_UNJUDGED) this.judge(false);
  }

  /** Holds the frames against the truth, as far as it is known, or all of them when the race is over. */
  judge(all: boolean): void {
    const untilMs = all ? Number.POSITIVE_INFINITY : this.#truths[this.#slot].newestMs - HINDSIGHT_MS;
    const waiting = this.#unjudged.findIndex(({ ownMs }) => ownMs > untilMs);
    for (const { sightings } of this.#unjudged.splice(0, waiting < 0 ? this.#unjudged.length : waiting)) {
      let frozen = false;
      for (const { slot, trueMs, x, y, movedM, strayedM } of sightings) {
        const truth = this.#truths[slot].isRespawning(trueMs) ? null : this.#truths[slot].at(trueMs, this.#true);
        if (!truth) continue;
        count(this.tally.opponentErrorM, length(x - truth.x, y - truth.y));
        frozen ||= length(truth.vx, truth.vy) > MOVING_MPS && (movedM < STILL_M || strayedM > JUMP_M);
      }
      addRate(this.tally, 'frozenFramePct', frozen ? 1 : 0, 1);
    }
  }
}
