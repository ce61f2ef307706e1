import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { around } from '../../shared/racing/track/centre-line.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import type { Position } from './draft.ts';
import { apartM, distancesAlong, type Loop, moved, nearestIndex } from './edits.ts';
import type { Finding } from './inspect.ts';
import { Grid, pathThrough, Reach, Road, StartLine } from './map-layers.tsx';
import { dragStroke, type Stroke, sketchStroke, TOUCH_PX } from './strokes.ts';
import type { DraftEditor } from './use-draft.ts';
import { usePointers } from './use-pointers.ts';
import type { Selector } from './use-selection.ts';
import { fitted, type Pixel, panned, toGround, toPixel, type Viewport } from './viewport.ts';

interface Props {
  editor: DraftEditor;
  selector: Selector;
  track: Track | null;
  findings: readonly Finding[];
  /** The map shows the whole circuit again when this changes. */
  fitKey: unknown;
}

const HANDLES_APART_PX = 40;
const ZOOM_STEP = 1.5;
const CENTRE: Pixel = [0, 0];
const NUDGES: Partial<Record<string, Pixel>> = {
  ArrowLeft: [-4, 0],
  ArrowRight: [4, 0],
  ArrowUp: [0, -4],
  ArrowDown: [0, 4],
};
const STEPS: Partial<Record<string, number>> = { PageUp: -1, PageDown: 1 };

export function StudioMap({ editor, selector, track, findings, fitKey }: Props) {
  const { base, shown, select } = selector;
  const { sketch } = editor.shown;
  const element = useRef<HTMLDivElement>(null);
  const [[widthPx, heightPx], setSize] = useState([1, 1]);
  const [viewport, setViewport] = useState<Viewport>({ x: 0, y: 0, metresPerPx: 1 });
  const handles = useMemo(() => handlesOf(base.loop, viewport.metresPerPx), [base.loop, viewport.metresPerPx]);
  const pan = (from: Pixel, to: Pixel, zoom: number) => setViewport((before) => panned(before, from, to, zoom));
  const fit = () => setViewport(fitted([...base.loop, ...sketch], widthPx, heightPx));

  useLayoutEffect(() => {
    const resizing = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => width > 0 && setSize([width, height]),
    );
    if (element.current) resizing.observe(element.current);
    return () => resizing.disconnect();
  }, []);
  // Not for a change of height, which a phone's keyboard and address bar bring about.
  useLayoutEffect(fit, [fitKey, widthPx]);

  function beginStroke(at: Pixel): Stroke | null {
    const { loop } = base;
    if (loop.length === 0) return sketchStroke(editor, viewport, at);
    const ground = toGround(viewport, at);
    const within = (points: Loop, px: number) =>
      [points[nearestIndex(points, ground)]].find((point) => apartM(point, ground) < px * viewport.metresPerPx);
    const selected = base.selection ? [loop[base.selection.index]] : [];
    const point = within([...selected, ...handles], TOUCH_PX / 2) ?? within(loop, TOUCH_PX);
    if (!point) return null;
    select(point);
    const selection = { index: loop.indexOf(point), reachM: selector.reachM };
    return dragStroke(editor, viewport, at, { loop, selection, onMove: select });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { loop, selection } = base;
    const [nudge, step] = [NUDGES[event.key], STEPS[event.key]];
    if (event.key === 'Escape') select(null);
    else if (step && loop.length > 0) {
      select(selection ? around(handles, nearestIndex(handles, loop[selection.index]) + step) : loop[0]);
    } else if (nudge && selection) {
      const [x, y] = loop[selection.index];
      const target = toGround({ ...viewport, x, y }, nudge);
      editor.commit({ points: moved(loop, selection, target) });
      select(target);
    } else return;
    event.preventDefault();
  }

  const pointers = usePointers({
    beginStroke,
    abandonStroke: () => editor.preview(null),
    tapGround: () => select(null),
    pan,
  });
  const dot = (position: Position, r: number) => {
    const [cx, cy] = toPixel(viewport, position);
    return { cx, cy, r };
  };
  const scale = 1 / viewport.metresPerPx;
  return (
    <div class="map" ref={element}>
      <svg
        role="application"
        aria-label="Map. Page Up and Page Down choose a point, and the arrow keys move it."
        tabindex={0}
        viewBox={`${-widthPx / 2} ${-heightPx / 2} ${widthPx} ${heightPx}`}
        onKeyDown={onKeyDown}
        {...pointers}
      >
        <Grid viewport={viewport} widthPx={widthPx} heightPx={heightPx} />
        <g class="ground" transform={`scale(${scale} ${-scale}) translate(${-viewport.x} ${-viewport.y})`}>
          {track && shown.loop.length > 0 && <Road track={track} />}
          <path class="line" d={useMemo(() => pathThrough(shown.loop, true), [shown.loop])} />
          <path class="sketch" d={pathThrough(sketch)} />
          {shown.selection && <Reach loop={shown.loop} selection={shown.selection} />}
        </g>
        {editor.shown.points === editor.draft.points
          ? handles.map((point, index) => <circle key={index} class="handle" {...dot(point, 4.5)} />)
          : null}
        {shown.loop.length > 0 && <StartLine loop={shown.loop} viewport={viewport} />}
        {sketch.length > 0 && <circle class="sketch-start" {...dot(sketch[0], TOUCH_PX)} />}
        {sketch.length > 0 && <circle class="selected" {...dot(sketch[sketch.length - 1], 5)} />}
        {findings.map(({ kind, at }, index) => at && <circle key={index} class={`mark ${kind}`} {...dot(at, 18)} />)}
        {shown.selection && <circle class="selected" {...dot(shown.loop[shown.selection.index], 8)} />}
      </svg>
      {shown.loop.length + sketch.length === 0 && (
        <p class="invitation">Draw a loop here, tap out its corners, or drop a file.</p>
      )}
      {findings[0]?.kind === 'fault' && <p class="map-fault">{findings[0].text}</p>}
      <div class="map-buttons history">
        <button type="button" disabled={!editor.undo} onClick={editor.undo}>
          Undo
        </button>
        <button type="button" disabled={!editor.redo} onClick={editor.redo}>
          Redo
        </button>
      </div>
      <div class="map-buttons zoom">
        <button type="button" aria-label="Zoom out" onClick={() => pan(CENTRE, CENTRE, 1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => pan(CENTRE, CENTRE, ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
    </div>
  );
}

/** Any point can be dragged, but only those far enough apart to tell from each other are drawn. */
function handlesOf(loop: Loop, metresPerPx: number): Loop {
  const slots = distancesAlong(loop).map((distanceM) => Math.floor(distanceM / (HANDLES_APART_PX * metresPerPx)));
  return loop.filter((_, index) => slots[index] !== slots[index - 1]);
}
