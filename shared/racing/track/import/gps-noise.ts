// Takes the faults of a GPS receiver out of a line: false fixes, the wander of a car that stands still, and scatter.
import {
  distanceM,
  distancesAlongM,
  median,
  NORMAL_MAD,
  type Outline,
  type Point,
  type Sample,
  stepsM,
  sum,
  turnCosine,
} from './outline.ts';
import { leftOut, metres } from './wording.ts';

/** Less scatter than this is only the rounding of the file's figures. */
const LEAST_NOISE_M = 0.1;
/** Nor does scatter matter below this share of a step, where it cannot be told from the road's own bends. */
const LEAST_NOISE_STEPS = 0.02;
/** Fewer points than this are a drawing, whose corners would pass for scatter. */
const FEWEST_RECORDED = 20;
const MOST_NOISE_M = 10;
/** The cosine of a turn, at one point, that no car makes: 135°. */
const REVERSAL = -0.7;
/** Just short of the turn at which a track is refused. */
const CUSP = -0.85;
/** A step is a jump if it is this long, and this many times the steps around it. */
const JUMP_M = 25;
const JUMP_STEPS = 2.5;
const NEARBY_STEPS = 12;
/** A receiver that has lost its satellites can be wrong for this many fixes in a row. */
const LONGEST_FALSE_RUN = 10;
/** In standard deviations: all but 1 in 100 fixes of a car that stands still fall within this. */
const SAME_PLACE = 3;
/** In standard deviations. 1.39 is the gain of `scatterM`'s interpolation. */
const MEDIAN_RESIDUAL = NORMAL_MAD * 1.39;

export function withoutNoise(outline: Outline): Outline & { noiseM: number } {
  const timed = outline.origin === 'timed';
  const distinct = outline.samples.filter((sample, i, all) => i === 0 || distanceM(all[i - 1], sample) > 0);
  if (distinct.length < FEWEST_RECORDED) return { ...outline, noiseM: 0 };
  const steady = withoutJumps(distinct, timed ? LONGEST_FALSE_RUN : 1);
  const kept = new Set(steady);
  const notes = [
    ...outline.notes,
    ...leftOut(
      distinct.filter((sample) => !kept.has(sample)),
      'where the position jumps away and back',
    ),
  ];
  const measuredM = scatterM(steady);
  const leastM = Math.max(LEAST_NOISE_M, LEAST_NOISE_STEPS * median(stepsM(steady)));
  const noiseM = measuredM < leastM || measuredM > MOST_NOISE_M ? 0 : measuredM;
  if (noiseM === 0) return { ...outline, samples: steady, notes, noiseM };

  // Wide enough to quieten the scatter, and narrow enough to keep a hairpin.
  const reachM = 8 + 16 * Math.sqrt(noiseM);
  const samples = withoutCusps(smoothed(withoutReversals(merged(steady, SAME_PLACE * noiseM)), reachM));
  notes.push(`The points lie about ${metres(noiseM)} off a smooth line, so they were smoothed.`);
  return { ...outline, origin: timed ? 'timed' : 'gps', samples, notes, noiseM };
}

/** Whether the step from point `index` is far longer than those around it. */
export function isJump(steps: readonly number[], index: number): boolean {
  if (!(steps[index] > JUMP_M)) return false;
  return steps[index] > JUMP_STEPS * median(steps.slice(Math.max(index - NEARBY_STEPS, 0), index + NEARBY_STEPS));
}

function withoutJumps(line: readonly Sample[], longestRun: number): Sample[] {
  const steps = stepsM(line);
  const kept: Sample[] = [];
  for (let index = 0; index < line.length; index++) {
    kept.push(line[index]);
    if (!isJump(steps, index)) continue;
    for (let back = index + 2; back <= index + 1 + longestRun && back < line.length; back++) {
      const isReturn = isJump(steps, back - 1);
      const pathM = sum(steps.slice(index, back));
      if (!isReturn || pathM < 2 * distanceM(line[index], line[back])) continue;
      index = back - 1;
      break;
    }
  }
  return kept;
}

/** The standard deviation of the points about the line, from how far each lies off the cubic through its neighbours. */
function scatterM(line: readonly Point[]): number {
  const alongM = distancesAlongM(line);
  const residualsM = line.slice(2, -2).map((point, offset) => {
    const neighbours = [offset, offset + 1, offset + 3, offset + 4];
    const expected = { x: 0, y: 0 };
    for (const index of neighbours) {
      const weight = neighbours.reduce(
        (product, other) =>
          other === index
            ? product
            : (product * (alongM[offset + 2] - alongM[other])) / (alongM[index] - alongM[other]),
        1,
      );
      expected.x += weight * line[index].x;
      expected.y += weight * line[index].y;
    }
    return distanceM(point, expected) || 0;
  });
  return median(residualsM) / MEDIAN_RESIDUAL;
}

/** Each run of points within `radiusM` of its own mean becomes that mean. A car that stands still leaves one point. */
function merged(line: readonly Sample[], radiusM: number): Sample[] {
  const runs: { mean: Sample; count: number; heights: number }[] = [];
  for (const sample of line) {
    const run = runs.at(-1);
    if (!run || distanceM(run.mean, sample) > radiusM) {
      runs.push({ mean: { ...sample }, count: 1, heights: Number(sample.heightM !== undefined) });
      continue;
    }
    const { mean } = run;
    run.count++;
    mean.x += (sample.x - mean.x) / run.count;
    mean.y += (sample.y - mean.y) / run.count;
    if (sample.heightM === undefined) continue;
    mean.heightM = (mean.heightM ?? 0) + (sample.heightM - (mean.heightM ?? 0)) / ++run.heights;
  }
  return runs.map(({ mean }) => mean);
}

/** A stray fix makes a step out and a step back. It never drops two points in a row, which would eat into a hairpin. */
function withoutReversals(line: readonly Sample[]): Sample[] {
  const kept = [line[0]];
  for (let index = 1; index < line.length; index++) {
    const next = line[index + 1];
    if (next && turnCosine(kept[kept.length - 1], line[index], next) < REVERSAL) index++;
    kept.push(line[index]);
  }
  return kept;
}

/** A hairpin that is no wider than the scatter may come to a point. It is cut back until it can be driven round. */
function withoutCusps(line: readonly Sample[]): Sample[] {
  const kept: Sample[] = [];
  for (const sample of line) {
    while (kept.length > 1 && turnCosine(kept[kept.length - 2], kept[kept.length - 1], sample) < CUSP) kept.pop();
    kept.push(sample);
  }
  return kept;
}

/** Local regression on a parabola, which follows a corner where an average would cut it. Sparse points stay put. */
function smoothed(line: readonly Sample[], reachM: number): Sample[] {
  const alongM = distancesAlongM(line);
  let first = 0;
  return line.map((sample, index) => {
    while (alongM[index] - alongM[first] >= reachM) first++;
    const near: { t: number; weight: number; point: Point }[] = [];
    for (let other = first; alongM[other] - alongM[index] < reachM; other++) {
      const t = (alongM[other] - alongM[index]) / reachM;
      near.push({ t, weight: (1 - t * t) * (1 - t * t), point: line[other] });
    }
    if (near.length < 4) return sample;
    const moment = (term: (t: number) => number) => sum(near.map(({ t, weight }) => weight * term(t)));
    const [m1, m2] = [moment((t) => t), moment((t) => t * t)];
    const [m3, m4] = [moment((t) => t * t * t), moment((t) => t * t * t * t)];
    // The first row of the normal equations' inverse, but for its determinant.
    const shareAt = (t: number) => m2 * m4 - m3 * m3 + (m2 * m3 - m1 * m4) * t + (m1 * m3 - m2 * m2) * t * t;
    const determinant = moment(shareAt);
    if (determinant < 1e-9) return sample;
    const fitted = (axis: keyof Point) =>
      sum(near.map(({ t, weight, point }) => weight * shareAt(t) * (point[axis] - sample[axis]))) / determinant;
    return { ...sample, x: sample.x + fitted('x'), y: sample.y + fitted('y') };
  });
}
