// The circuit that is being edited, and how the browser keeps it.
import { TrackError } from '../../shared/racing/track/check.ts';
import { namingFrom, oneLine } from '../../shared/racing/track/import/naming.ts';
import type { CentrePoint, TrackSource } from '../../shared/racing/track/track.ts';
import { StoredRecord } from '../ui/storage.ts';

/** A spot on the ground, in metres to the east and to the north. */
export type Position = readonly [x: number, y: number, ...rest: unknown[]];

/** Unlike a `TrackSource`, it may have faults. */
export interface Draft {
  title: string;
  /** Empty until a loop is closed or a file is opened. */
  points: readonly CentrePoint[];
  /** The open line that has been drawn so far. */
  sketch: readonly Position[];
}

export const DRAFT_KEY = 'chicane.studio';
const DRAFT_VERSION = 1;

export const EMPTY_DRAFT: Draft = { title: 'My circuit', points: [], sketch: [] };

export function loadDraft(storage = () => localStorage): Draft {
  const { title, points, sketch } = new StoredRecord(storage, DRAFT_KEY, DRAFT_VERSION).read();
  return {
    title: typeof title === 'string' ? title : EMPTY_DRAFT.title,
    points: isTable<CentrePoint>(points, [4, 6]) && points.length >= 3 ? points : [],
    sketch: isTable<Position>(sketch, [2]) ? sketch : [],
  };
}

/** False if the browser did not keep it. */
export function saveDraft(draft: Draft, storage = () => localStorage): boolean {
  return new StoredRecord(storage, DRAFT_KEY, DRAFT_VERSION).write(draft);
}

function isTable<Row>(rows: unknown, widths: number[]): rows is Row[] {
  const isRow = (row: unknown) => Array.isArray(row) && widths.includes(row.length) && row.every(Number.isFinite);
  return Array.isArray(rows) && rows.every(isRow);
}

/** The name is the one that a file with this title would get in a server's tracks folder. */
export function namingOf(typedTitle: string): Pick<TrackSource, 'name' | 'title'> {
  const title = oneLine(typedTitle) || EMPTY_DRAFT.title;
  try {
    return { name: namingFrom(`${title}.json`).name, title };
  } catch (error) {
    if (!(error instanceof TrackError)) throw error;
    return { name: 'circuit', title };
  }
}
