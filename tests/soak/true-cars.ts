// Checks a race's results against where its cars really went. It shares no code with the gates and the scoreboard.
import { wrapAround } from '../../shared/math/scalar.ts';
import { createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { GONE } from '../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { createPlace, locate } from '../../shared/racing/track/place.ts';

/** After the first finish, the others have at least this long. */
const FINISH_WAIT_MS = 30_000;
/** Whoever has finished, a race ends this long after a car at this speed would have. */
const RACE_LIMIT = { graceMs: 120_000, speedMps: 10 };
/** A finish this close to the deadline may be held up past it, by an outage and the retransmissions after it. */
const LATE_FINISH_MS = 20_000;
/** How far a peer's clock may be from the room's, on the worst network of the soak. */
const CLOCK_ERROR_MS = 500;
/** A peer that was hidden for up to this long runs the ticks that it missed, late but with their own times. */
const CATCH_UP_MS = 1000;

const isInTick = (timeMs, tickMs) => Math.abs(tickMs - TICK_MS / 2 - timeMs) <= TICK_MS;
/** When the car finished, before any penalty. */
const racedMs = ({ timeMs, cutPenaltyMs = 0 }) => timeMs && timeMs - cutPenaltyMs;

export class TrueCars {
  #setup;
  #track;
  #cars;

  constructor(setup) {
    this.#setup = setup;
    this.#track = buildTrack(setup.track);
    this.#cars = setup.entrants.map(() => ({ distanceM: 0, crossings: [], lapEndsMs: [] }));
  }

  /** The server's state after a tick. */
  seeState(tick, state, trueMs) {
    for (const slot of this.#cars.keys()) this.see(slot, tick, state, trueMs);
  }

  /** A car after a tick, from whoever simulates it. */
  see(slot, tick, state, trueMs) {
    const pose = readPose(state, slot, createPose());
    if (pose.flags & GONE) return;
    const car = this.#cars[slot];
    const wasShort = this.toGoM(slot) > 0;
    const { distanceM } = locate(this.#track, pose.x, pose.y, pose.segment, createPlace());
    const lapOf = () => Math.floor(car.distanceM / this.#track.lengthM);
    const lap = lapOf();
    car.distanceM += wrapAround(distanceM - car.distanceM, this.#track.lengthM);
    const lightsMs = this.#setup.startTick * TICK_MS;
    if (lapOf() > lap) car.lapEndsMs.push(tick * TICK_MS - lightsMs);
    if (!wasShort || this.toGoM(slot) > 0) return;
    car.crossings.push({ tickMs: tick * TICK_MS - lightsMs, trueMs: trueMs - lightsMs });
  }

  toGoM(slot) {
    return this.#setup.laps * this.#track.lengthM - this.#cars[slot].distanceM;
  }

  /** The first thing in the results that did not happen, or null. `suffered` names a slot's mishaps. */
  contradiction(board, suffered = (_slot) => []) {
    const results = board.results();
    const endMs = (board.log.at(-1).tick - this.#setup.startTick) * TICK_MS;
    const isPlayerOut = ({ bot, status }) => bot || ['disconnected', 'surrendered', 'idle'].includes(status);
    const limitMs = RACE_LIMIT.graceMs + (1000 * this.#setup.laps * this.#track.lengthM) / RACE_LIMIT.speedMps;
    const firstFinishMs = Math.min(...results.flatMap((result) => racedMs(result) ?? []), results[0].timeMs ?? 0);
    const ranItsCourse = endMs >= Math.min(firstFinishMs + FINISH_WAIT_MS, limitMs) - TICK_MS;
    for (const result of results) {
      const fault = this.#judge(result, suffered(result.slot), { endMs, ranItsCourse });
      if (fault) return `car ${result.slot} ${fault}`;
      if (result.status === 'timeout' && !ranItsCourse && !results.every(isPlayerOut))
        return `car ${result.slot} was timed out early`;
    }
    return null;
  }

  /** The same for a timed session: each lap ran from the line to the line, and the best valid laps rank. */
  lapContradiction(board) {
    const { seconds } = this.#setup.timed;
    let slowestMs = 0;
    for (const { slot, timeMs, lapsMs, invalidLaps } of board.results()) {
      const { lapEndsMs } = this.#cars[slot];
      for (const [lap, lapMs] of lapsMs.entries()) {
        const startMs = board.scores[slot].lapStartsMs[lap];
        const first = lapEndsMs.findIndex((tickMs) => isInTick(startMs, tickMs));
        if (first < 0 || !isInTick(startMs + lapMs, lapEndsMs[first + 1]))
          return `car ${slot} did not drive lap ${lap}`;
        if (startMs >= 1000 * seconds) return `car ${slot} began lap ${lap} after the flag`;
      }
      const bestMs = Math.min(...lapsMs.filter((_, lap) => !invalidLaps.includes(lap)));
      if (bestMs !== (timeMs ?? Infinity) || bestMs < slowestMs) return `car ${slot} is not ranked by its best lap`;
      slowestMs = bestMs;
    }
    return null;
  }

  #judge(result, mishaps, { endMs, ranItsCourse }) {
    const { slot, status } = result;
    const timeMs = racedMs(result);
    const { crossings } = this.#cars[slot];
    if (status === 'disconnected') return mishaps.includes('leave') ? null : 'never left';
    if (status === 'surrendered') return mishaps.includes('surrender') ? null : 'never surrendered';
    // A page that reloads may lose its finish event before it is sent, and then drives the last stretch again.
    const candidates = mishaps.includes('reload') ? crossings : crossings.slice(0, 1);
    if (status !== 'finished') {
      const latestMs = ranItsCourse ? endMs - LATE_FINISH_MS : endMs;
      return candidates.at(-1)?.trueMs < latestMs ? `crossed the line, but is ${status}` : null;
    }
    // A peer that has just woken may count its ticks on a clock that stood still.
    const isOnTime = ({ tickMs }) => isInTick(timeMs, tickMs);
    const crossing = candidates.find(isOnTime) ?? (mishaps.includes('sleep') ? candidates.at(-1) : undefined);
    if (!crossing) return `did not cross the line at ${timeMs} ms`;
    const lateMs = crossing.trueMs - timeMs;
    return lateMs < -CLOCK_ERROR_MS || lateMs > CLOCK_ERROR_MS + (mishaps.includes('hide') ? CATCH_UP_MS : 0)
      ? `was timed by a wrong clock at ${timeMs} ms, for ${Math.round(crossing.trueMs)}`
      : null;
  }
}
