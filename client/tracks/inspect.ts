// What the server's own checks say of a draft, with the place of each finding.
import { timeFlyingLap } from '../../shared/racing/bots/practice.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { LONGEST_CURVED_SPAN_M, loopLengthM } from '../../shared/racing/track/centre-line.ts';
import { checkValues, MAX_LAP_M, type RoadFault, roadFaults, TrackError } from '../../shared/racing/track/check.ts';
import { builderNotes } from '../../shared/racing/track/import/builder-notes.ts';
import { spotAt } from '../../shared/racing/track/place.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import type { Position } from './draft.ts';
import { apartM, type Loop } from './edits.ts';
import { aboutDrawing } from './wording.ts';

export interface Finding {
  /** A fault keeps the circuit from being raced, and a note does not. */
  kind: 'fault' | 'note';
  text: string;
  /** Null for a finding about the whole lap. */
  at: Position | null;
}

interface Inspection {
  /** The road as it is built, faults and all. Null for a lap that is too long to build. */
  track: Track | null;
  findings: Finding[];
}

type BotLap = { lapS: number } | { stuck: Finding };

/** Just over the longest gap between two of the editor's points. */
const SAME_PLACE_M = LONGEST_CURVED_SPAN_M + 1;
const UNNAMED = { name: 'draft', title: 'Draft' };

/** Tags a point in a check's message. `PLACE` then finds the tag, which is removed and becomes a mark on the map. */
const placeName = (index: number) => `<${index}>`;
const PLACE = /^<(\d+)>: | \(<(\d+)>\)/;

export function inspect(points: Loop): Inspection {
  function finding(kind: Finding['kind'], message: string): Finding {
    const place = PLACE.exec(message);
    return { kind, text: aboutDrawing(message.replace(PLACE, '')), at: place && points[Number(place[1] ?? place[2])] };
  }
  try {
    const source = checkValues({ ...UNNAMED, points }, placeName);
    const faults = onePerPlace(roadFaults(source), points);
    const track = buildTrack(source);
    if (faults.length > 0) return { track, findings: faults };
    return { track, findings: builderNotes(track, placeName).map((note) => finding('note', note)) };
  } catch (error) {
    if (!(error instanceof TrackError)) throw error;
    const track = loopLengthM(points) <= MAX_LAP_M ? buildTrack({ ...UNNAMED, points }) : null;
    return { track, findings: [finding('fault', error.message)] };
  }
}

/** A steep slope or an overlap is a fault at each of its points, and is shown once. */
function onePerPlace(faults: Iterable<RoadFault>, points: Loop): Finding[] {
  const places: { first: RoadFault; all: Position[] }[] = [];
  const kindOf = ({ problem }: RoadFault) => problem.split(':')[0];
  for (const fault of faults) {
    const at = points[fault.index];
    const place = places.find(
      ({ first, all }) => kindOf(first) === kindOf(fault) && all.some((other) => apartM(other, at) <= SAME_PLACE_M),
    );
    if (place) place.all.push(at);
    else places.push({ first: fault, all: [at] });
  }
  return places.map(({ first }) => ({ kind: 'fault', text: aboutDrawing(first.problem), at: points[first.index] }));
}

export function lapWithBot(track: Track): BotLap {
  const lap = timeFlyingLap(track);
  if ('lapS' in lap) return lap;
  const { x, y } = spotAt(track, lap.stuckAtM, 0);
  return { stuck: { kind: 'note', text: 'A bot got stuck here. Widen or ease the road.', at: [x, y] } };
}
