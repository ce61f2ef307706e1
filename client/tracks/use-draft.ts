import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { DRAFT_KEY, type Draft, loadDraft, saveDraft } from './draft.ts';

const MAX_UNDO_STEPS = 200;

export interface DraftEditor {
  /** As the last finished edit left it. A gesture computes each of its previews from this, and is one step to undo. */
  draft: Draft;
  /** With the gesture that is under way. */
  shown: Draft;
  /** Null abandons the gesture. */
  preview(change: Partial<Draft> | null): void;
  commit(change: Partial<Draft>): void;
  /** Undefined when there is no such step. */
  undo?: () => void;
  redo?: () => void;
  /** False if the browser refused to keep the draft. */
  isKept: boolean;
}

export function useDraft(): DraftEditor {
  const [{ steps, at }, setHistory] = useState(() => ({ steps: [loadDraft()], at: 0 }));
  const [previewed, preview] = useState<Partial<Draft> | null>(null);
  const [isKept, setKept] = useState(true);
  const draft = steps[at];
  const shown = previewed ? { ...draft, ...previewed } : draft;
  /** False while the draft is one that was read from storage, which may hold a newer one by now. */
  const isOwn = useRef(false);

  function commit(change: Partial<Draft>): void {
    isOwn.current = true;
    preview(null);
    setHistory((history) => {
      const [last, past] = [history.steps[history.at], history.steps.slice(0, history.at + 1).slice(-MAX_UNDO_STEPS)];
      const next = { ...last, ...change };
      return JSON.stringify(next) === JSON.stringify(last) ? history : { steps: [...past, next], at: past.length };
    });
  }

  function stepBy(count: number) {
    if (!steps[at + count]) return undefined;
    return () => {
      isOwn.current = true;
      preview(null);
      setHistory({ steps, at: at + count });
    };
  }

  // A title is kept as it is typed, since a reload does not end its gesture.
  useLayoutEffect(() => {
    if (isOwn.current || previewed) setKept(saveDraft({ ...draft, title: shown.title }));
  }, [draft, shown.title]);

  // Another tab's edit becomes a step here, so that neither tab writes an old draft over a newer one.
  useEffect(() => {
    const follow = ({ key, newValue }: StorageEvent) => {
      if (key !== DRAFT_KEY || newValue === null) return;
      commit(loadDraft());
      isOwn.current = false;
    };
    window.addEventListener('storage', follow);
    return () => window.removeEventListener('storage', follow);
  }, []);

  return { draft, shown, preview, commit, undo: stepBy(-1), redo: stepBy(1), isKept };
}
