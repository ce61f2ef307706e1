import { useEffect, useRef, useState } from 'preact/hooks';

/** Loads at once, and then at intervals while the page is visible. A failure leaves the last answer up. */
export function usePolled<Answer>(load: () => Promise<Answer>, everyMs: number) {
  const [latest, setLatest] = useState<{ answer?: Answer; error?: Error }>({});
  const loads = useRef({ begun: 0, shown: 0 }).current;

  async function refresh(): Promise<void> {
    const number = ++loads.begun;
    const outcome = await load().then(
      (answer) => ({ answer, error: undefined }),
      (error: Error) => ({ error }),
    );
    // A slow answer from before a change would undo it on the screen.
    if (number < loads.shown) return;
    loads.shown = number;
    setLatest((before) => ({ ...before, ...outcome }));
  }

  useEffect(() => {
    void refresh();
    const timer = setInterval(() => document.hidden || refresh(), everyMs);
    return () => clearInterval(timer);
  }, []);
  return { ...latest, refresh };
}
