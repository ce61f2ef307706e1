// Picks one of a file's layouts, and names the others.
import { TrackError } from '../check.ts';
import type { TrackSource } from '../track.ts';
import { withoutNoise } from './gps-noise.ts';
import { splitIntoLaps } from './laps.ts';
import { lapLengthM, type Outline, type Reading } from './outline.ts';
import { metres } from './wording.ts';

export interface Layout {
  /** From 1, the likeliest first. */
  number: number;
  label: string;
  lengthM: number;
}

export interface LayoutChoice {
  /** The `number` of the layout to take. By default it is the likeliest that can be raced. */
  layout?: number;
}

/** The file leaves real doubt, so the caller must choose among `layouts`. */
export class LayoutError extends TrackError {
  readonly layouts: readonly Layout[];

  constructor(problem: string, layouts: readonly Layout[]) {
    super(`${problem}. Choose with --layout: ${described(layouts)}`);
    this.layouts = layouts;
  }
}

interface Built {
  source: TrackSource;
  notes: string[];
}

type Chosen = Built & { layout: Layout; otherLayouts: Layout[] };
type Build = (outline: Outline) => Built;

/** A drawn line is taken for a recording only if its points scatter this much, or if it goes round more than once. */
const RECORDING_NOISE_M = 0.3;

export function chooseLayout(reading: Reading, { layout, scale = 1 }: LayoutChoice & { scale?: number }, build: Build) {
  const outlines = reading.outlines.map((outline) => scaled(outline, scale));
  const [only] = outlines;
  if (outlines.length > 1) return choose({ ...reading, outlines: outlines.map(firstLapOf) }, layout, build);
  if (only.origin !== 'drawn') return choose(splitIntoLaps(withoutNoise(only)), layout, build);
  try {
    return choose({ outlines }, layout, build);
  } catch (error) {
    if (!(error instanceof TrackError)) throw error;
    const cleaned = withoutNoise(only);
    const laps = splitIntoLaps(cleaned);
    if (!laps.wasCut && cleaned.noiseM < RECORDING_NOISE_M) throw error;
    return choose(laps, layout, build);
  }
}

function firstLapOf(outline: Outline): Outline {
  return outline.origin === 'drawn' ? outline : splitIntoLaps(withoutNoise(outline)).outlines[0];
}

function choose({ outlines, doubt }: Reading, wanted: number | undefined, build: Build): Chosen {
  const layouts = outlines.map(({ label = 'unnamed', samples }, index) => ({
    number: index + 1,
    label,
    lengthM: Math.round(lapLengthM(samples)),
  }));
  if (wanted === undefined && doubt) throw new LayoutError(doubt, layouts);
  const tried = layouts.filter(({ number }) => number === (wanted ?? number));
  if (tried.length === 0) throw new LayoutError(`it holds no layout ${wanted}`, layouts);

  const refusals: TrackError[] = [];
  for (const layout of tried) {
    try {
      const { source, notes } = build(outlines[layout.number - 1]);
      const otherLayouts = layouts.filter((other) => other !== layout);
      const passedOver = refusals.map(({ message }, index) => `Layout ${index + 1} cannot be raced: ${message}.`);
      const choice = `Took layout ${described([layout])}. --layout takes another: ${described(otherLayouts)}.`;
      return {
        source,
        notes: [...passedOver, ...(otherLayouts.length > 0 ? [choice] : []), ...notes],
        layout,
        otherLayouts,
      };
    } catch (error) {
      if (!(error instanceof TrackError)) throw error;
      refusals.push(error);
    }
  }
  throw refusals[0];
}

function described(layouts: readonly Layout[]): string {
  return layouts.map(({ number, label, lengthM }) => `${number} (${metres(lengthM)}, ${label})`).join('; ');
}

function scaled(outline: Outline, scale: number): Outline {
  if (scale === 1) return outline;
  const samples = outline.samples.map(({ x, y, sidesM, heightM, at }) => ({
    x: x * scale,
    y: y * scale,
    sidesM: sidesM && ([sidesM[0] * scale, sidesM[1] * scale] as const),
    heightM: heightM && heightM * scale,
    at,
  }));
  return { ...outline, samples, notes: [`Multiplied every length in the file by ${scale}.`, ...outline.notes] };
}
