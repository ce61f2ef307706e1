import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Jobs } from './worker.ts';

interface Outcome<Result> {
  /** The newest that has arrived, which may be for earlier arguments. */
  result?: Result;
  error?: Error;
  /** Whether it is for the present arguments. */
  isCurrent: boolean;
}

type Reply<Result> = Omit<Outcome<Result>, 'isCurrent'>;

const NOT_LOADED = 'A part of this page could not be loaded. Check the connection, and reload.';

/**
 * Runs a job on a worker of its own whenever an argument changes; with null, it waits. One runs at a time, and the
 * arguments that came and went meanwhile are skipped, so a drag builds no queue.
 */
export function useJob<Name extends keyof Jobs>(
  name: Name,
  wanted: Parameters<Jobs[Name]> | null,
): Outcome<Awaited<ReturnType<Jobs[Name]>>> {
  type Answer = Reply<Awaited<ReturnType<Jobs[Name]>>> & { args: unknown };
  const args = useMemo(() => wanted, [wanted?.[0], wanted?.[1]]);
  const worker = useMemo(() => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }), []);
  const [answer, setAnswer] = useState<Answer>({ args: null });
  const [isBusy, setBusy] = useState(false);
  const [isLost, setLost] = useState(false);

  useMemo(() => worker.addEventListener('error', () => setLost(true)), []);
  useEffect(() => () => worker.terminate(), []);
  useEffect(() => {
    if (isBusy || args === null || args === answer.args) return;
    setBusy(true);
    worker.onmessage = ({ data: { result, failure } }) => {
      setAnswer({ args, result, error: failure && new Error(`The studio failed: ${failure}`) });
      setBusy(false);
    };
    worker.postMessage({ name, args });
  }, [args, answer, isBusy]);

  if (isLost) return { error: new Error(NOT_LOADED), isCurrent: false };
  return { result: answer.result, error: answer.error, isCurrent: args !== null && args === answer.args };
}
