// From a file's heights, which GPS gets wrong by metres, to a road that a car can drive.

import { lerp } from '../../../math/scalar.ts';
import { formatCount } from '../../../text/format-count.ts';
import { around, spanM } from '../centre-line.ts';
import { toCentimetre } from '../layout.ts';
import { movingMean } from '../relief.ts';
import type { CentrePoint } from '../track.ts';
import { maxBy, median, NORMAL_MAD, range, type Sample, sum } from './outline.ts';
import { metres } from './wording.ts';

const GRID_M = 5;
/** What heights are smoothed down to, inside what a track may have. */
const STEEPEST = 0.25;
/** The tightest crest or dip. Measured heights are held to one over which a car at 70 m/s just stays on the ground. */
const LEAST_RADIUS_M = { drawn: 100, measured: 500 };
/** Scatter is smoothed until the slopes that it leaves are about this steep. */
const NOISE_GRADIENT = 0.005;
/** A height this many standard deviations off its neighbours' median is a false fix. */
const OUTLIER = 5;
const OUTLIER_M = 5;

/** The lowest point is at 0. Points stay flat if under half of their samples have a height, or all have the same. */
export function withDrivableHeights(
  flat: readonly CentrePoint[],
  samples: readonly Sample[],
  measured: boolean,
): { points: readonly CentrePoint[]; notes: string[] } {
  const spansM = flat.map((point, index) => spanM(point, around(flat, index + 1)));
  let lapM = 0;
  const alongM = spansM.map((span) => {
    lapM += span;
    return lapM - span;
  });
  const known = samples.flatMap(({ heightM }, index) =>
    heightM === undefined ? [] : [{ atM: alongM[index], heightM }],
  );
  const givenM = known.map(({ heightM }) => heightM);
  if (!(range(givenM) > 0)) return { points: flat, notes: [] };
  if (2 * known.length < samples.length || known.length < 3 || !(range(givenM) < lapM)) {
    return { points: flat, notes: ['Left out its heights, since too few of its points have a plausible one.'] };
  }
  const missing = samples.length - known.length;
  const notes = missing > 0 ? [`Filled in the height of ${formatCount(missing, 'point')} from their neighbours.`] : [];

  const radiusM = LEAST_RADIUS_M[measured ? 'measured' : 'drawn'];
  let heightsM = alongM.map(interpolator(known, lapM));
  if (measured || !isDrivable(heightsM, spansM, radiusM)) {
    const noiseM = scatterM(givenM);
    const steady = known.map(({ atM, heightM }, index) => {
      const usualM = median([-3, -2, -1, 0, 1, 2, 3].map((step) => around(givenM, index + step)));
      return { atM, heightM: Math.abs(heightM - usualM) > Math.max(OUTLIER * noiseM, OUTLIER_M) ? usualM : heightM };
    });
    const cells = Math.ceil(lapM / GRID_M);
    const gridM = Array.from({ length: cells }, (_, cell) => (cell * lapM) / cells);
    const profileM = gridM.map(interpolator(steady, lapM));
    const rawM = heightsM;
    // White noise that is blurred over a width w leaves a slope whose variance is noise² × spacing / (4√π w³).
    const isQuiet = (widthM: number) =>
      (noiseM * noiseM * lapM) / known.length < 7 * widthM * widthM * widthM * NOISE_GRADIENT * NOISE_GRADIENT;
    for (let widthM = GRID_M; ; widthM *= 1.25) {
      if (widthM > lapM / 2)
        return { points: flat, notes: ['Left out its heights, which no smoothing makes drivable.'] };
      if (!isQuiet(widthM) && widthM < lapM / 10) continue;
      const blurredM = smoothed(profileM, Math.round(widthM / GRID_M));
      const smooth = gridM.map((atM, cell) => ({ atM, heightM: blurredM[cell] }));
      heightsM = alongM.map(interpolator(smooth, lapM));
      if (isDrivable(heightsM, spansM, radiusM)) break;
    }
    const movesM = heightsM.map((heightM, index) => Math.abs(heightM - rawM[index]));
    const most = maxBy([...movesM.keys()], (index) => movesM[index]);
    if (movesM[most] >= 0.05) {
      notes.push(`Smoothed the heights until drivable, by up to ${metres(movesM[most])} (${samples[most].at}).`);
    }
  }
  const lowestM = Math.min(...heightsM);
  const points = flat.map(([x, y, rightM, leftM], index): CentrePoint => {
    return [x, y, rightM, leftM, toCentimetre(heightsM[index] - lowestM), 0];
  });
  return { points, notes };
}

/** The height at any distance round the lap. It must be asked in order of distance. */
function interpolator(known: readonly { atM: number; heightM: number }[], lapM: number): (atM: number) => number {
  const [first, last] = [known[0], around(known, -1)];
  const knots = [{ ...last, atM: last.atM - lapM }, ...known, { ...first, atM: first.atM + lapM }];
  let next = 1;
  return (atM) => {
    while (next < knots.length - 1 && knots[next].atM < atM) next++;
    const [from, to] = [knots[next - 1], knots[next]];
    return lerp(from.heightM, to.heightM, (atM - from.atM) / (to.atM - from.atM || 1));
  };
}

/** The standard deviation of white noise, from fourth differences, in which a real hill hardly shows. */
function scatterM(heightsM: readonly number[]): number {
  const differencesM = heightsM.map((_, index) =>
    Math.abs(sum([1, -4, 6, -4, 1].map((weight, step) => weight * around(heightsM, index + step - 2)))),
  );
  return median(differencesM) / (NORMAL_MAD * Math.sqrt(70));
}

function isDrivable(heightsM: readonly number[], spansM: readonly number[], leastRadiusM: number): boolean {
  const gradients = heightsM.map((heightM, index) => (around(heightsM, index + 1) - heightM) / spansM[index]);
  return gradients.every((gradient, index) => {
    // The builder rounds off whatever happens within less than two cells.
    const overM = Math.max((spansM[index] + around(spansM, index - 1)) / 2, 2 * GRID_M);
    return Math.abs(gradient) <= STEEPEST && Math.abs(gradient - around(gradients, index - 1)) * leastRadiusM <= overM;
  });
}

/** A blur, and then the blur of what that took away put back, so that hills keep their height. */
function smoothed(loop: readonly number[], cells: number): number[] {
  const blur = (values: readonly number[]) => movingMean(movingMean(movingMean(values, cells), cells), cells);
  const once = blur(loop);
  const lost = blur(loop.map((value, index) => value - once[index]));
  return once.map((value, index) => value + lost[index]);
}
