// A map's ways have no first point, so the start line is put where the circuit's own is likeliest to be.
import { clamp, lerp } from '../../../math/scalar.ts';
import { around } from '../centre-line.ts';
import { distanceM, lineLengthM, maxBy, type Point, type Sample, turnCosine } from './outline.ts';

interface Clues {
  marker?: Point;
  /** The first point of a lap that is one line. */
  ownStart?: Point;
  pitLanes: readonly (readonly Point[])[];
}

/** A marker or a pit lane that is further than this from the lap belongs to another. */
const BESIDE_M = 80;
/** A straight ends where the road heads over 8° (the cosine) off the line from its start. */
const STRAIGHT = 0.99;
/** Most of the straight lies behind the line, for the grid. */
const SHARE_BEHIND = 0.6;
/** A start line this near to a point of the lap is put on that point. */
const SNAP_M = 3;

export function withStartLine(loop: readonly Sample[], clues: Clues): { loop: Sample[]; notes: string[] } {
  const { marker, ownStart, pitLanes } = clues;
  const pits = pitLanes.length > 0 ? middleOf(maxBy(pitLanes, lineLengthM), 0.5) : undefined;
  const choices: [Point | undefined, string[]][] = [
    [marker, ['The start line is at the marker that the file has for it.']],
    [ownStart, []],
    [pits, ['The file marks no start line, so it was put beside the middle of the pit lane.']],
  ];
  for (const [target, notes] of choices) {
    const started = target && startingNear(loop, target);
    if (started && distanceM(started[0], target) <= BESIDE_M) return { loop: started, notes };
  }
  return {
    loop: startingNear(loop, middleOf(longestStraight(loop), SHARE_BEHIND)),
    notes: ['The file marks no start line, so it was put on the longest straight.'],
  };
}

const pointBetween = (from: Point, to: Point, share: number): Point => ({
  x: lerp(from.x, to.x, share),
  y: lerp(from.y, to.y, share),
});

function middleOf(line: readonly Point[], share: number): Point {
  let leftM = share * lineLengthM(line);
  for (let index = 1; index < line.length; index++) {
    const stepM = distanceM(line[index - 1], line[index]);
    if (leftM < stepM) return pointBetween(line[index - 1], line[index], leftM / stepM);
    leftM -= stepM;
  }
  return line[0];
}

function longestStraight(loop: readonly Point[]): Point[] {
  const straights: Point[][] = [];
  // It goes round twice, since the longest may run through the first point.
  for (let start = 0; start < 2 * loop.length; ) {
    const straight = [loop[start % loop.length], loop[(start + 1) % loop.length]];
    for (start++; straight.length < loop.length; start++) {
      const next = loop[(start + 1) % loop.length];
      if (turnCosine(straight[0], straight[straight.length - 1], next) < STRAIGHT) break;
      straight.push(next);
    }
    straights.push(straight);
  }
  return maxBy(straights, lineLengthM);
}

function startingNear(loop: readonly Sample[], target: Point): Sample[] {
  const feet = loop.map((from, index) => {
    const to = around(loop, index + 1);
    const along = (target.x - from.x) * (to.x - from.x) + (target.y - from.y) * (to.y - from.y);
    const spanM = distanceM(from, to) || 1;
    return { index, foot: pointBetween(from, to, clamp(along / (spanM * spanM), 0, 1)) };
  });
  const { index, foot } = maxBy(feet, ({ foot }) => -distanceM(foot, target));
  const from = (first: number) => [...loop.slice(first), ...loop.slice(0, first)];
  if (distanceM(foot, loop[index]) < SNAP_M) return from(index);
  if (distanceM(foot, around(loop, index + 1)) < SNAP_M) return from(index + 1);
  return [{ ...loop[index], ...foot, heightM: undefined }, ...from(index + 1)];
}
