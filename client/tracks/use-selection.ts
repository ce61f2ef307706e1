import { useMemo, useState } from 'preact/hooks';
import { LONGEST_CURVED_SPAN_M, subdivided } from '../../shared/racing/track/centre-line.ts';
import type { Position } from './draft.ts';
import { type Loop, nearestIndex, type Selection } from './edits.ts';
import type { DraftEditor } from './use-draft.ts';

const DEFAULT_REACH_M = 120;

/** A loop with points along its straights too, where the builder would put them, so it is still the same road. */
export interface Editable {
  loop: Loop;
  selection: Selection | null;
}

export interface Selector {
  /** What an edit starts from, and what the map shows. They differ during a gesture. */
  base: Editable;
  shown: Editable;
  reachM: number;
  setReach(reachM: number): void;
  select(at: Position | null): void;
}

/** The selection is a position and not an index, so it outlasts edits that add, drop or renumber points. */
export function useSelection({ draft, shown }: DraftEditor): Selector {
  const [at, select] = useState<Position | null>(null);
  const [reachM, setReach] = useState(DEFAULT_REACH_M);
  function useEditable(points: Loop): Editable {
    const loop = useMemo(() => subdivided(points, LONGEST_CURVED_SPAN_M), [points]);
    return { loop, selection: at && loop.length > 0 ? { index: nearestIndex(loop, at), reachM } : null };
  }
  return { base: useEditable(draft.points), shown: useEditable(shown.points), reachM, setReach, select };
}
