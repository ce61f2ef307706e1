// What one finger, or the mouse, does on the map between going down and coming up.
import { toCentimetre } from '../../shared/racing/track/layout.ts';
import type { Position } from './draft.ts';
import { apartM, type Loop, moved, type Selection } from './edits.ts';
import { closeSketch } from './sketch.ts';
import type { DraftEditor } from './use-draft.ts';
import { type Pixel, toGround, type Viewport } from './viewport.ts';

export interface Stroke {
  move(to: Pixel): void;
  end(): void;
}

/** A fingertip's radius. */
export const TOUCH_PX = 22;
/** A press that moves less than this is a tap. */
export const TAP_PX = 5;
const SKETCH_STEP_PX = 8;
/** A sketch can't close until it has been this far from its start. */
const LEAVE_START_PX = 3 * TOUCH_PX;

/** Adds to the sketch, and closes the loop when the line comes back to where it began. */
export function sketchStroke(editor: DraftEditor, viewport: Viewport, from: Pixel): Stroke {
  const apartPx = (a: Position, b: Position) => apartM(a, b) / viewport.metresPerPx;
  let { sketch } = editor.draft;
  let isClosed = false;
  function move(to: Pixel): void {
    const [x, y] = toGround(viewport, to).map((metres) => toCentimetre(Number(metres)));
    const last = sketch.at(-1);
    if (isClosed || (last && apartPx(last, [x, y]) < SKETCH_STEP_PX)) return;
    const hasLeft = sketch.length >= 3 && sketch.some((point) => apartPx(point, sketch[0]) > LEAVE_START_PX);
    isClosed = hasLeft && apartPx(sketch[0], [x, y]) < TOUCH_PX;
    if (isClosed) editor.commit({ points: closeSketch(sketch), sketch: [] });
    else {
      sketch = [...sketch, [x, y]];
      editor.preview({ sketch });
    }
  }
  move(from);
  return { move, end: () => isClosed || editor.commit({ sketch }) };
}

export function dragStroke(
  editor: DraftEditor,
  viewport: Viewport,
  from: Pixel,
  { loop, selection, onMove }: { loop: Loop; selection: Selection; onMove: (to: Position) => void },
): Stroke {
  const [x, y] = loop[selection.index];
  let points: Loop | null = null;
  return {
    move(to) {
      if (points === null && apartM(from, to) < TAP_PX) return;
      const target = toGround({ ...viewport, x, y }, [to[0] - from[0], to[1] - from[1]]);
      points = moved(loop, selection, target);
      editor.preview({ points });
      onMove(target);
    },
    end: () => points && editor.commit({ points }),
  };
}
