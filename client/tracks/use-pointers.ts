import { useRef } from 'preact/hooks';
import { apartM } from './edits.ts';
import { type Stroke, TAP_PX } from './strokes.ts';
import type { Pixel } from './viewport.ts';

interface Handlers {
  /** With null, the pointer pans the map. */
  beginStroke(at: Pixel): Stroke | null;
  abandonStroke(): void;
  tapGround(): void;
  pan(from: Pixel, to: Pixel, zoom: number): void;
}

const ZOOM_PER_WHEEL_PX = 0.002;
const PX_PER_WHEEL_LINE = 30;

/** The map's pointer events. One pointer makes a stroke or pans, and two pinch. The wheel zooms. */
export function usePointers({ beginStroke, abandonStroke, tapGround, pan }: Handlers) {
  const pointers = useRef(new Map<number, Pixel>()).current;
  const press = useRef<{ stroke: Stroke | null; tapAt: Pixel | null }>({ stroke: null, tapAt: null });

  function abandon(): void {
    if (press.current.stroke) abandonStroke();
    press.current = { stroke: null, tapAt: null };
  }

  return {
    onPointerDown(event: PointerEvent) {
      const at = pixelOf(event);
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, at);
      if (pointers.size > 1 || event.button !== 0) abandon();
      else press.current = { stroke: beginStroke(at), tapAt: at };
    },
    onPointerMove(event: PointerEvent) {
      const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
      if (!from) return;
      const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
      pointers.set(event.pointerId, to);
      const { stroke, tapAt } = press.current;
      if (tapAt && apartM(tapAt, to) >= TAP_PX) press.current.tapAt = null;
      if (stroke) stroke.move(to);
      else if (other) pan(midway(from, other), midway(to, other), apartM(to, other) / apartM(from, other) || 1);
      else pan(from, to, 1);
    },
    onPointerUp(event: PointerEvent) {
      if (!pointers.delete(event.pointerId)) return;
      const { stroke, tapAt } = press.current;
      press.current = { stroke: null, tapAt: null };
      if (stroke) stroke.end();
      else if (tapAt) tapGround();
    },
    onPointerCancel(event: PointerEvent) {
      pointers.delete(event.pointerId);
      abandon();
    },
    onWheel(event: WheelEvent) {
      event.preventDefault();
      // A stroke keeps the viewport with which it began.
      if (press.current.stroke) return;
      const scrolledPx = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PX_PER_WHEEL_LINE);
      pan(pixelOf(event), pixelOf(event), Math.exp(-scrolledPx * ZOOM_PER_WHEEL_PX));
    },
    // The right button pans, and a long press is the start of a drag.
    onContextMenu: (event: Event) => event.preventDefault(),
  };
}

function pixelOf({ clientX, clientY, currentTarget }: MouseEvent): Pixel {
  const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
  return [clientX - left - width / 2, clientY - top - height / 2];
}

const midway = (a: Pixel, b: Pixel): Pixel => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
