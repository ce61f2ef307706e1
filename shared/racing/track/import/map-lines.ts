// From the lines of a map file (GeoJSON, GPX or KML) to its layouts.
import { formatCount } from '../../../text/format-count.ts';
import { TrackError } from '../check.ts';
import { hasFix, type Position, projectionFrom } from './degrees.ts';
import { distanceM, type Outline, type Reading } from './outline.ts';
import { layoutsOfWays } from './way-layouts.ts';
import { isStartLine, nameOf, type Tags, tag, widthM } from './way-tags.ts';
import { leftOut } from './wording.ts';

export interface MapLine {
  positions: Position[];
  tags: Tags;
  origin: Outline['origin'];
}

export interface MapFile {
  lines: MapLine[];
  /** Single points, such as the start line or a corner's name. */
  markers: { position: Position; tags: Tags }[];
  notes: string[];
}

/** A file with this many markers and no line is a line that was saved point by point. */
const FEWEST_MARKERS = 10;
/** A recording is in parts if each starts this near to where the one before it ends. */
const PAUSE_M = { gps: 50, timed: 300 };

export function layoutsOfMap({ lines, markers, notes }: MapFile): Reading {
  if (lines.length === 0) {
    if (markers.length < FEWEST_MARKERS) throw new TrackError('it holds no line to take as the centre line');
    const line: MapLine = { positions: markers.map(({ position }) => position), tags: {}, origin: 'gps' };
    const note = `It holds no line, so its ${markers.length} points were joined in their order.`;
    return layoutsOfMap({ lines: [line], markers: [], notes: [...notes, note] });
  }
  const isKept = (position: Position, { origin }: MapLine) => origin === 'drawn' || hasFix(position);
  const unfixed = lines.flatMap((line) => line.positions.filter((position) => !isKept(position, line)));
  const fixed = lines.map((line) => line.positions.filter((position) => isKept(position, line)));
  const project = projectionFrom(fixed.find((positions) => positions.length > 0)?.[0]);
  const ways = lines.map((line, index) => ({ ...line, samples: fixed[index].map(project) }));
  const fileNotes = [...notes, ...leftOut(unfixed, 'with no position')];

  const filled = ways.filter(({ samples }) => samples.length > 0);
  const isOneRecording = filled.every(({ origin, samples }, index) => {
    const before = filled[index - 1]?.samples.at(-1);
    return origin !== 'drawn' && (!before || distanceM(before, samples[0]) <= PAUSE_M[origin]);
  });
  if (ways.length > 1 && !isOneRecording) {
    const start = markers.find(({ tags }) => isStartLine(tags));
    const reading = layoutsOfWays(filled, start && project(start.position));
    const outlines = reading.outlines.map((outline) => ({ ...outline, notes: [...fileNotes, ...outline.notes] }));
    return { ...reading, outlines };
  }

  const { tags, origin } = filled[0] ?? ways[0];
  const roadM = widthM(tags);
  if (roadM === undefined && tag(tags, 'width') !== undefined) {
    throw new TrackError('its "width" property must be a number of metres');
  }
  const sidesM = roadM === undefined ? undefined : ([roadM / 2, roadM / 2] as const);
  const samples = filled.flatMap((way) => way.samples.map((sample) => ({ ...sample, sidesM })));
  if (filled.length > 1) fileNotes.push(`Joined its ${formatCount(filled.length, 'line')} in their order.`);
  return { outlines: [{ title: nameOf(tags), samples, origin, notes: fileNotes }] };
}
