// Finds the laps in a recording, as a lap timer does: by when the line passes a gate again, the same way round.

import { lerp } from '../../../math/scalar.ts';
import { formatCount } from '../../../text/format-count.ts';
import { MIN_LAP_M } from '../check.ts';
import { isJump } from './gps-noise.ts';
import { distanceM, distancesAlongM, maxBy, type Outline, type Reading, type Sample, stepsM } from './outline.ts';
import { listed, metres } from './wording.ts';

/** To each side: the width of a road, and a receiver's error. */
const GATE_M = 18;
/** A pass counts only if it heads as the first did (the cosine), and is still on the same road this much later. */
const SAME_WAY = 0.7;
const FOLLOW_M = 60;
/** The way that the line runs is taken over this distance, which evens out what scatter is left. */
const HEADING_M = 8;
const MOST_GATES = 200;
/** Laps whose lengths differ by less than this share are of one layout. */
const SAME_LAYOUT = 0.05;
/** A recording that overruns its one lap by less than this has lost nothing worth a note. */
const OVERRUN_M = 2;

interface Lap {
  fromM: number;
  toM: number;
}

/** A line, read by the distance along it. */
class Path {
  readonly samples: readonly Sample[];
  readonly alongM: number[];
  readonly lengthM: number;

  constructor(samples: readonly Sample[]) {
    this.samples = samples;
    this.alongM = distancesAlongM(samples);
    this.lengthM = this.alongM.at(-1) ?? 0;
  }

  /** It stops at the ends. */
  at(distance: number): Sample {
    const { samples, alongM } = this;
    let [low, high] = [0, samples.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (alongM[middle] <= distance) low = middle;
      else high = middle;
    }
    const [from, to] = [samples[low], samples[high]];
    const share = Math.min(Math.max((distance - alongM[low]) / (alongM[high] - alongM[low] || 1), 0), 1);
    const heightM =
      from.heightM === undefined || to.heightM === undefined ? undefined : lerp(from.heightM, to.heightM, share);
    return { ...from, x: lerp(from.x, to.x, share), y: lerp(from.y, to.y, share), heightM };
  }

  headingAt(distance: number): [x: number, y: number] {
    const [from, to] = [this.at(distance - HEADING_M), this.at(distance + HEADING_M)];
    const chordM = distanceM(from, to) || 1;
    return [(to.x - from.x) / chordM, (to.y - from.y) / chordM];
  }
}

const lengthOf = ({ fromM, toM }: Lap): number => toM - fromM;

/** One lap of each layout that was driven, the most often driven first. A line that never repeats stays whole. */
export function splitIntoLaps(outline: Outline): Reading & { wasCut: boolean } {
  const path = new Path(outline.samples);
  const laps = path.lengthM > MIN_LAP_M && Number.isFinite(path.lengthM) ? lapsOf(path) : [];
  if (laps.length === 0 || path.lengthM - lengthOf(laps[0]) < OVERRUN_M) {
    return { outlines: [withDropoutsNoted(outline)], wasCut: false };
  }
  const layouts: Lap[][] = [];
  for (const lap of laps) {
    const alike = layouts.find(([other]) => Math.abs(lengthOf(lap) / lengthOf(other) - 1) < SAME_LAYOUT);
    if (alike) alike.push(lap);
    else layouts.push([lap]);
  }
  layouts.sort((a, b) => b.length - a.length);
  const outlines = layouts.map((alike) => {
    // The first and last laps may take in the pit lane, and the longest and shortest a mistake.
    const flying = alike.length > 2 ? alike.slice(1, -1) : alike;
    const lap = flying.toSorted((a, b) => lengthOf(a) - lengthOf(b))[(flying.length - 1) >> 1];
    const note =
      `The line is ${metres(path.lengthM)} long and holds ${formatCount(laps.length, 'whole lap')}. Took the lap from ` +
      `${path.at(lap.fromM).at} to ${path.at(lap.toM).at}, with the start line where it begins, and left out the rest.`;
    const label = `driven ${formatCount(alike.length, 'time')}`;
    return withDropoutsNoted({ ...outline, label, samples: cut(path, lap), notes: [...outline.notes, note] });
  });
  const isTied = layouts[1]?.length === layouts[0].length;
  return { outlines, doubt: isTied ? 'it is ambiguous, since its laps differ in length' : undefined, wasCut: true };
}

/** The gate is at the start of the line, unless a later one is passed more often: a recording may start in the pits. */
function lapsOf(path: Path): Lap[] {
  const gates = Math.min(MOST_GATES, Math.ceil(path.lengthM / HEADING_M));
  const passesByGate = Array.from({ length: gates }, (_, gate) => passesOf(path, (gate * path.lengthM) / gates));
  const passes = maxBy(passesByGate, ({ length }) => length);
  return passes.slice(1).map((toM, index) => ({ fromM: passes[index], toM }));
}

function passesOf(path: Path, gateM: number): number[] {
  const { samples, alongM, lengthM } = path;
  const gate = path.at(gateM);
  const [aheadX, aheadY] = path.headingAt(gateM);
  const pastM = ({ x, y }: Sample) => (x - gate.x) * aheadX + (y - gate.y) * aheadY;
  const passes = [gateM];
  for (let index = 1; index < samples.length; index++) {
    if (alongM[index] < gateM) continue;
    const [beforeM, afterM] = [pastM(samples[index - 1]), pastM(samples[index])];
    if (beforeM >= 0 || afterM < 0) continue;
    const passM = lerp(alongM[index - 1], alongM[index], beforeM / (beforeM - afterM));
    if (passM < passes[passes.length - 1] + MIN_LAP_M * 0.9) continue;
    const [headingX, headingY] = path.headingAt(passM);
    const isNear = (laterM: number) => distanceM(path.at(passM + laterM), path.at(gateM + laterM)) < GATE_M;
    const follows = isNear(0) && isNear(Math.min(FOLLOW_M, lengthM - passM));
    if (follows && headingX * aheadX + headingY * aheadY > SAME_WAY) passes.push(passM);
  }
  return passes;
}

/** A lap ends a little to the side of where it began, and above or below. That is shared out over the whole lap. */
function cut(path: Path, lap: Lap): Sample[] {
  const [start, end] = [path.at(lap.fromM), path.at(lap.toM)];
  const driftM = start.heightM === undefined || end.heightM === undefined ? 0 : end.heightM - start.heightM;
  const within = path.samples.flatMap((sample, index) => {
    const share = (path.alongM[index] - lap.fromM) / lengthOf(lap);
    if (share <= 0 || share >= 1) return [];
    const heightM = sample.heightM === undefined ? undefined : sample.heightM - driftM * share;
    return [{ ...sample, x: sample.x - (end.x - start.x) * share, y: sample.y - (end.y - start.y) * share, heightM }];
  });
  return [start, ...within, start];
}

function withDropoutsNoted(outline: Outline): Outline {
  if (outline.origin !== 'timed') return outline;
  const steps = stepsM(outline.samples);
  const gaps = steps.flatMap((stepM, index) =>
    stepM > FOLLOW_M && isJump(steps, index) ? [`${metres(stepM)} after ${outline.samples[index].at}`] : [],
  );
  if (gaps.length === 0) return outline;
  return {
    ...outline,
    notes: [...outline.notes, `The road runs straight where the recording has a gap: ${listed(gaps)}.`],
  };
}
