// Drives a page's car by pressing keys, as a careful beginner would. It only reads the page's state.
import { setTimeout as sleep } from 'node:timers/promises';
import { wrapAngle } from '../../../shared/math/scalar.ts';
import { racingLine } from '../../../shared/racing/bots/racing-line.ts';
import { buildTrack } from '../../../shared/racing/track/build.ts';
import { createPlace, locate, spotAt, valueAt } from '../../../shared/racing/track/place.ts';

/** Slow enough to stay on the road when a loaded machine answers only a few times a second. */
const PACE = 0.7;
const TOP_MPS = 45;
const STUCK_MS = 2500;

/** Runs in the page. Null while no race is shown. */
export function readRace() {
  const race = window[Symbol.for('chicane.race')];
  const frame = race?.frame(performance.now());
  if (!frame) return null;
  const { slot, board, view, setup } = race;
  const { cars, raceTimeMs: timeMs } = frame;
  return { heat: setup.heat, slot, view, timeMs, car: cars[slot], score: board.scores[slot], log: board.log };
}

function readTrack() {
  return window[Symbol.for('chicane.race')].setup.track;
}

function keysFor(track, car, delayS) {
  const speedMps = Math.hypot(car.vx, car.vy);
  const [x, y] = [car.x + car.vx * delayS, car.y + car.vy * delayS];
  const { distanceM } = locate(track, x, y, car.segment, createPlace());
  const aim = spotAt(track, distanceM + 9 + speedMps * (0.35 + delayS), 0);
  const errorRad = wrapAngle(Math.atan2(aim.y - y, aim.x - x) - car.headingRad - car.yawRateRadS * (0.15 + delayS));
  const limits = [0, 0.5].map((aheadS) => valueAt(track, racingLine(track).speedMps, distanceM + speedMps * aheadS));
  const wantedMps = Math.min(PACE * Math.min(...limits), TOP_MPS) / (1 + 2 * delayS);
  return {
    ArrowUp: speedMps < wantedMps,
    ArrowDown: speedMps > wantedMps + 8,
    ArrowLeft: errorRad > 0.04,
    ArrowRight: errorRad < -0.04,
  };
}

/**
 * Resolves with the race's last reading once the car has finished or retired, or `until` holds.
 * `page` needs only Playwright's `evaluate` and `keyboard`.
 */
export async function driveByKeys(page, until = (_reading) => false) {
  let reading = await page.evaluate(readRace);
  for (; !reading; reading = await page.evaluate(readRace)) await sleep(50);
  const track = buildTrack(await page.evaluate(readTrack));
  const down = new Set();
  const hold = (keys) =>
    Promise.all(
      [...new Set([...down, ...Object.keys(keys)])].map((key) => {
        if (keys[key]) return down.has(key) || (down.add(key) && page.keyboard.down(key));
        return down.delete(key) && page.keyboard.up(key);
      }),
    );
  let movedAtMs = 0;
  let delayS = 0.05;
  while (reading?.score.status === 'racing' && !until(reading)) {
    const { car, timeMs } = reading;
    if (Math.hypot(car.vx, car.vy) > 4) movedAtMs = timeMs;
    const stuck = timeMs - movedAtMs > STUCK_MS;
    if (stuck) movedAtMs = timeMs;
    const beganAtMs = performance.now();
    await hold({ ...keysFor(track, car, delayS), KeyR: stuck });
    await sleep(20);
    reading = await page.evaluate(readRace);
    delayS += 0.2 * (Math.min((performance.now() - beganAtMs) / 1000, 0.5) - delayS);
  }
  await hold({});
  return reading;
}
