// Races whose every bit is hashed. Nothing here needs Node, so that any JavaScript engine can run it.
import { Random } from '../../shared/math/random.ts';
import { wrapAngle } from '../../shared/math/scalar.ts';
import { atan2, exp, log } from '../../shared/math/trig.ts';
import { Practice } from '../../shared/racing/bots/practice.ts';
import { type Input, NO_INPUT, packInput } from '../../shared/racing/sim/input.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import { createState, MAX_CARS } from '../../shared/racing/sim/state.ts';
import { advanceTick, WALL } from '../../shared/racing/sim/step.ts';
import { fromWire, toWire } from '../../shared/racing/sim/wire-grid.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { spotAt } from '../../shared/racing/track/place.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { FIGURE_EIGHT, HIGHLANDS, mixedField, SPRINT } from './driving.ts';

const TICKS = 1800;
const ROLLBACK_TICKS = 6;

/** Over the numbers' bits, so that -0 and 0 differ. */
function hash(numbers: Float64Array, seed = 0x811c9dc5): number {
  return new Uint32Array(numbers.buffer).reduce((sum, word) => Math.imul(sum ^ word ^ (sum >>> 15), 0x01000193), seed);
}

const hex = (sum: number): string => (sum >>> 0).toString(16).padStart(8, '0');

/** Swerves at anything, uses every control and drops inputs. It is not a bot, so that tuning bots moves no hash. */
function brawler(track: Track, seed: number) {
  const random = new Random(seed);
  let [offsetM, brake, boost, silent] = [0, 0, false, false];
  return {
    drive(cars: readonly Pose[], slot: number): Input {
      if (random.chance(1 / 30)) {
        [offsetM, brake] = [random.between(-14, 14), random.chance(0.25) ? random.next() : 0];
        [boost, silent] = [random.chance(0.3), random.chance(0.05)];
      }
      const { x, y, headingRad, segment } = cars[slot];
      const aim = spotAt(track, segment * track.segmentM + 25, offsetM);
      const steer = 3 * wrapAngle(atan2(aim.y - y, aim.x - x) - headingRad);
      return silent ? NO_INPUT : packInput({ steer, throttle: 1, brake, nitro: boost, drs: boost });
    },
  };
}

/** The figure-eight on a hillside, with a bank that changes sides and a crossing that the builder must bridge. */
export const HILLY_EIGHT = {
  ...FIGURE_EIGHT,
  points: FIGURE_EIGHT.points.map(([x, y, rightM, leftM]) => [x, y, rightM, leftM, x / 10 + y / 20, y / 10]),
};

/** Sixteen cars brawl. On every tick the race is also restored from the wire of six ticks before, and replayed. */
export function brawl(source = FIGURE_EIGHT) {
  const track = buildTrack(source);
  const race = new Practice(
    track,
    Array.from({ length: MAX_CARS }, (_, slot) => brawler(track, slot)),
  );
  const replayed = createState(MAX_CARS);
  const past: { wire: Int32Array; inputs: Input[] }[] = [];
  const counts = { carContacts: 0, wallContacts: 0, replays: 0, mismatches: 0 };
  let sum = hash(race.state);
  while (race.tick < TICKS) {
    const wire = new Int32Array(race.state.length);
    toWire(race.state, wire);
    race.advance({ touched: (_, other) => counts[other === WALL ? 'wallContacts' : 'carContacts']++ });
    past.push({ wire, inputs: [...race.inputs] });
    if (past.length > ROLLBACK_TICKS) past.shift();
    fromWire(past[0].wire, replayed);
    for (const { inputs } of past) advanceTick(replayed, track, inputs);
    counts.replays++;
    if (!replayed.every((value, index) => Object.is(value, race.state[index]))) counts.mismatches++;
    sum = hash(race.state, sum);
  }
  return { hash: hex(sum), ...counts };
}

/** All that must agree between engines: the physics, the bots, and the functions that only the lab uses. */
export function fingerprint() {
  const [bots, hillyBots] = [SPRINT, HIGHLANDS].map((track) => {
    const race = new Practice(track, mixedField(track, 8));
    while (race.tick < TICKS) race.advance();
    return hex(hash(race.state));
  });
  const samples = Float64Array.from({ length: 1000 }, (_, index) => exp(index / 37 - 12) + log(index + 0.5));
  return { brawl: brawl(), hillyBrawl: brawl(HILLY_EIGHT), bots, hillyBots, maths: hex(hash(samples)) };
}
