import { useEffect, useRef, useState } from 'preact/hooks';
import { brakeOf, steerOf, throttleOf } from '../../shared/racing/sim/input.ts';
import type { ControlTimeline } from '../input/controls.ts';
import { HUD_INTERVAL_MS } from '../ui/hud/shown-race.ts';
import type { Order, Reading, Report, Wishes } from './orders.ts';
import { Pacer } from './pacer.ts';

interface Handlers {
  /** The visitor is steering or on a pedal. Buttons don't count: DRS is the Shift of Shift+Tab. */
  onControl(): void;
  onViews(views: Report['views'], nowMs: number): void;
  onReadings(readings: Reading[]): void;
}

interface Shown {
  views: Report['views'];
  /** Virtual time over wall time. */
  pace: number;
  failure: Error | null;
}

/**
 * Runs the experiment in a worker for as long as the caller is mounted, and renders the caller at the HUD's rate.
 * Nothing but a frame orders a step, so a hidden tab, which has none, pauses it.
 */
export function useExperiment(wishes: Wishes, paused: boolean, controls: ControlTimeline, handlers: Handlers): Shown {
  const latest = useRef({ wishes, paused, handlers });
  latest.current = { wishes, paused, handlers };
  const [shown, setShown] = useState<Shown>({ views: [], pace: 1, failure: null });

  useEffect(() => {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const pacer = new Pacer();
    let ordered: Wishes = wishes;
    let report: Report | null = { views: [], readings: null };
    let timer = 0;
    let hudDueAtMs = 0;

    const order = (stepMs: number) => {
      const inputs = pacer.sample((atMs) => controls.driver(atMs, [], 0, []), stepMs, performance.now());
      if (inputs.some((input) => steerOf(input) || throttleOf(input) || brakeOf(input)))
        latest.current.handlers.onControl();
      ordered = latest.current.wishes;
      worker.postMessage({ ...ordered, stepMs, inputs } satisfies Order);
    };
    const frame = (frameAtMs: number) => {
      request = requestAnimationFrame(frame);
      const { wishes, paused, handlers } = latest.current;
      if (!report || paused) return;
      // What was ordered before a change of arm or track belongs to another race.
      const isStale =
        ordered.settings.arms !== wishes.settings.arms || ordered.settings.track !== wishes.settings.track;
      const { views, readings } = isStale ? { views: [], readings: null } : report;
      report = null;
      const { stepMs, orderAtMs } = pacer.plan(frameAtMs);
      const waitMs = orderAtMs - performance.now();
      if (waitMs < 1) order(stepMs);
      else timer = window.setTimeout(order, waitMs, stepMs);

      handlers.onViews(views, frameAtMs);
      if (readings) handlers.onReadings(readings);
      if (frameAtMs < hudDueAtMs) return;
      hudDueAtMs = frameAtMs + HUD_INTERVAL_MS;
      setShown({ views, pace: pacer.pace, failure: null });
    };
    let request = requestAnimationFrame(frame);

    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      report = data;
      pacer.replied(performance.now());
    };
    worker.onerror = ({ message }) => {
      const failure = new Error(`The simulation stopped: ${message ?? 'it could not be loaded'}. Reload the page.`);
      setShown({ views: [], pace: 1, failure });
    };
    return () => {
      cancelAnimationFrame(request);
      clearTimeout(timer);
      worker.terminate();
    };
  }, [controls]);

  return shown;
}
