import { useLayoutEffect } from 'preact/hooks';
import type { DraftEditor } from './use-draft.ts';

/** A file may be dropped anywhere on the page, which the browser would otherwise leave to show it. */
export function useDroppedFile(onFile: (file: File) => void): void {
  useLayoutEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop' && event.dataTransfer.files.length > 0) onFile(event.dataTransfer.files[0]);
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'drop'] as const) window.addEventListener(type, onDrag, listening);
    return () => listening.abort();
  });
}

/** A text field keeps these keys for its own text. */
export function useUndoKeys({ undo, redo }: DraftEditor, enabled: boolean): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      if (!enabled || !(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
      if (event.target instanceof HTMLInputElement && event.target.type === 'text') return;
      event.preventDefault();
      (key === 'z' && !event.shiftKey ? undo : redo)?.();
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  });
}
