import { useEffect, useRef, useState } from 'preact/hooks';
import { brakeOf, steerOf, throttleOf } from '../../shared/racing/sim/input.ts';
import type { ControlTimeline } from '../input/controls.ts';
import { HUD_INTERVAL_MS } from '../ui/hud/shown-race.ts';
import type { ExperimentOptions, Reading, StepReply, StepRequest } from './messages.ts';
import { Pacer } from './pacer.ts';

interface Handlers {
  /** The visitor is steering or on a pedal. Buttons don't count: DRS is the Shift of Shift+Tab. */
  onControl(): void;
  onViews(views: StepReply['views'], nowMs: number): void;
  onReadings(readings: Reading[]): void;
}

interface Shown {
  views: StepReply['views'];
  /** Virtual time over wall time. */
  pace: number;
  failure: Error | null;
}

/**
 * Runs the experiment in a worker for as long as the caller is mounted, and renders the caller at the HUD's rate.
 * Only a frame requests a step, so a hidden tab, which has none, pauses it.
 */
export function useExperiment(
  options: ExperimentOptions,
  paused: boolean,
  controls: ControlTimeline,
  handlers: Handlers,
): Shown {
  const latest = useRef({ options, paused, handlers });
  latest.current = { options, paused, handlers };
  const [shown, setShown] = useState<Shown>({ views: [], pace: 1, failure: null });

  useEffect(() => {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const pacer = new Pacer();
    let requested: ExperimentOptions = options;
    let reply: StepReply | null = { views: [], readings: null };
    let timer = 0;
    let hudDueAtMs = 0;

    const requestStep = (stepMs: number) => {
      const inputs = pacer.sample((atMs) => controls.driver(atMs, [], 0, []), stepMs, performance.now());
      if (inputs.some((input) => steerOf(input) || throttleOf(input) || brakeOf(input)))
        latest.current.handlers.onControl();
      requested = latest.current.options;
      worker.postMessage({ ...requested, stepMs, inputs } satisfies StepRequest);
    };
    const frame = (frameAtMs: number) => {
      frameId = requestAnimationFrame(frame);
      const { options, paused, handlers } = latest.current;
      if (!reply || paused) return;
      // What was requested before a change of arm or track belongs to another race.
      const isStale =
        requested.settings.arms !== options.settings.arms || requested.settings.track !== options.settings.track;
      const { views, readings } = isStale ? { views: [], readings: null } : reply;
      reply = null;
      const { stepMs, requestAtMs } = pacer.plan(frameAtMs);
      const waitMs = requestAtMs - performance.now();
      if (waitMs < 1) requestStep(stepMs);
      else timer = window.setTimeout(requestStep, waitMs, stepMs);

      handlers.onViews(views, frameAtMs);
      if (readings) handlers.onReadings(readings);
      if (frameAtMs < hudDueAtMs) return;
      hudDueAtMs = frameAtMs + HUD_INTERVAL_MS;
      setShown({ views, pace: pacer.pace, failure: null });
    };
    let frameId = requestAnimationFrame(frame);

    worker.onmessage = ({ data }: MessageEvent<StepReply>) => {
      reply = data;
      pacer.replied(performance.now());
    };
    worker.onerror = ({ message }) => {
      const failure = new Error(`The simulation stopped: ${message ?? 'it could not be loaded'}. Reload the page.`);
      setShown({ views: [], pace: 1, failure });
    };
    return () => {
      cancelAnimationFrame(frameId);
      clearTimeout(timer);
      worker.terminate();
    };
  }, [controls]);

  return shown;
}
