// From one lap's samples to a track's points: closed, thinned, centred on the origin and on the road.

import { clamp, length } from '../../../math/scalar.ts';
import { formatCount } from '../../../text/format-count.ts';
import { around, distinctPoints, loopLengthM, SAME_POINT_M } from '../centre-line.ts';
import {
  checkLapLength,
  checkWidths,
  MAX_LAP_M,
  MAX_POINTS,
  MAX_SIDE_M,
  MIN_LAP_M,
  MIN_SIDE_M,
  TrackError,
} from '../check.ts';
import { toCentimetre } from '../layout.ts';
import type { CentrePoint } from '../track.ts';
import { distanceM, lapLengthM, maxBy, median, type Sample, stepsM, turnCosine } from './outline.ts';
import { metres } from './wording.ts';

/** For a file that gives none: a little over a Grand Prix circuit's usual 12 m, since these cars are faster. */
const DEFAULT_WIDTH_M = 14;
/** The ends of a loop may be this far apart, or twice as far as its points usually are. */
const CLOSING_GAP_M = 25;
/** A gap of this many steps, as long as those beside it, is at most one sample that is missing. */
const CLOSING_STEPS = 2.2;
/** Ends that point at each other (the cosine) may be this share of the lap apart. */
const IN_LINE = 0.97;
const IN_LINE_GAP_SHARE = 0.05;
/** In the order in which a refusal suggests them: other units and usual models first. */
const USUAL_SCALES = [10, 1000, 100, 0.01, 0.001, 0.1, 5, 2, 20, 50, 0.5];

/** Each point comes with the sample that it was made from. */
export function pointsFrom(lap: readonly Sample[]): { points: CentrePoint[]; samples: Sample[]; notes: string[] } {
  if (lap.length < 3) throw new TrackError(`a circuit needs at least 3 points, and this has ${lap.length}`);
  const sideM = DEFAULT_WIDTH_M / 2;
  const all = lap.map(({ x, y, sidesM = [sideM, sideM] }): CentrePoint => [x, y, ...sidesM]);
  checkScale(lap);
  for (const [index, point] of all.entries()) if (shiftLeftM(point) === 0) checkWidths(point, lap[index].at);
  const notes = closingNotes(lap);
  const lapM = loopLengthM(all);
  checkLapLength(lapM);
  if (!lap[0].sidesM) notes.push(`The file gives no width, so the road is ${DEFAULT_WIDTH_M} m wide.`);

  const apartM = Math.max(SAME_POINT_M, lapM / (MAX_POINTS - 1));
  const kept = distinctPoints(all, apartM);
  const thinned = all.length - kept.length - Number(distanceM(lap[0], around(lap, -1)) === 0);
  if (thinned > 0) notes.push(`Left out ${formatCount(thinned, 'point')} within ${metres(apartM)} of the one before.`);
  const samples = kept.map((index) => lap[index]);
  let points = kept.map((index) => all[index]);
  if (all.some((point) => shiftLeftM(point) !== 0)) {
    const worst = maxBy([...all.keys()], (index) => Math.abs(shiftLeftM(all[index])));
    notes.push(
      `The line runs off-centre. To keep it ${MIN_SIDE_M} to ${MAX_SIDE_M} m from each edge, it was moved by up to ` +
        `${metres(Math.abs(shiftLeftM(all[worst])))} (${lap[worst].at}). The road's edges are where they were.`,
    );
    points = awayFromEdges(points);
  }
  return { points: centredOnOrigin(points), samples, notes };
}

const sideFits = (sideM: number): boolean => sideM >= MIN_SIDE_M && sideM <= MAX_SIDE_M;

/** The least move across the road that brings both sides within their limits. It is 0 where none would. */
function shiftLeftM([, , rightM, leftM]: CentrePoint): number {
  if (Math.min(rightM, leftM) < 0 || !sideFits((rightM + leftM) / 2)) return 0;
  return clamp(0, Math.max(MIN_SIDE_M - rightM, leftM - MAX_SIDE_M), Math.min(leftM - MIN_SIDE_M, MAX_SIDE_M - rightM));
}

function awayFromEdges(loop: readonly CentrePoint[]): CentrePoint[] {
  return loop.map((point, index) => {
    const [x, y, rightM, leftM] = point;
    const [before, after] = [around(loop, index - 1), around(loop, index + 1)];
    const [alongX, alongY] = [after[0] - before[0], after[1] - before[1]];
    const shiftM = shiftLeftM(point);
    const share = shiftM / (length(alongX, alongY) || 1);
    return [x - alongY * share, y + alongX * share, rightM + shiftM, leftM - shiftM];
  });
}

function centredOnOrigin(loop: readonly CentrePoint[]): CentrePoint[] {
  const [middleX, middleY] = ([0, 1] as const).map((axis) => {
    const values = loop.map((point) => point[axis]);
    return Math.round((Math.min(...values) + Math.max(...values)) / 2);
  });
  return loop.map(([x, y, rightM, leftM]) => [
    toCentimetre(x - middleX),
    toCentimetre(y - middleY),
    toCentimetre(rightM),
    toCentimetre(leftM),
  ]);
}

/** Refuses a lap that is the wrong size throughout, where a scale would mend it. */
function checkScale(lap: readonly Sample[]): void {
  const lapM = lapLengthM(lap);
  const sideM = lap[0].sidesM && median(lap.map(({ sidesM = [0, 0] }) => (sidesM[0] + sidesM[1]) / 2));
  const fits = (scale: number) =>
    lapM * scale >= MIN_LAP_M && lapM * scale <= MAX_LAP_M && (sideM === undefined || sideFits(sideM * scale));
  const scale = USUAL_SCALES.find((usual) => fits(usual));
  // One stray point can make a lap too long, and then the scale is not at fault.
  if (fits(1) || scale === undefined || maxBy(stepsM(lap), (stepM) => stepM) > 0.45 * lapM) return;
  const size = `the lap is ${metres(lapM)} long${sideM === undefined ? '' : ` and ${metres(2 * sideM)} wide`}`;
  throw new TrackError(
    `${size}, and a circuit must be ${MIN_LAP_M} m to ${MAX_LAP_M / 1000} km long and ${2 * MIN_SIDE_M} to ` +
      `${2 * MAX_SIDE_M} m wide. If it is a model, or not in metres, import it with a scale, such as --scale ${scale}`,
  );
}

function closingNotes(lap: readonly Sample[]): string[] {
  const steps = stepsM(lap);
  const [first, second, lastButOne, last] = [0, 1, -2, -1].map((index) => around(lap, index));
  const gapM = distanceM(last, first);
  const endStepM = Math.min(steps[0], around(steps, -1));
  const note = `The line ends ${metres(gapM)} from where it starts (${last.at}), and its ends were joined.`;
  if (gapM <= Math.max(CLOSING_GAP_M, 2 * median(steps))) {
    return gapM > CLOSING_STEPS * Math.max(median(steps), endStepM, SAME_POINT_M) ? [note] : [];
  }
  const inLine = Math.min(turnCosine(lastButOne, last, first), turnCosine(last, first, second)) > IN_LINE;
  const isOneStep = gapM <= CLOSING_STEPS * endStepM && gapM <= 2 * IN_LINE_GAP_SHARE * lapLengthM(lap);
  if (isOneStep || (inLine && gapM <= IN_LINE_GAP_SHARE * lapLengthM(lap))) return [note];
  throw new TrackError(
    `${last.at}: the circuit is open: it ends ${gapM.toFixed(0)} m from where it starts. ` +
      'If a straight joins the ends, repeat the first point as the last',
  );
}
