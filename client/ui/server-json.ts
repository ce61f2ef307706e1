import { useEffect, useState } from 'preact/hooks';
import type { RaceChoice } from '../../shared/race/meeting-view.ts';

export interface ServerInfo {
  name: string;
  motd: string;
  tracks: { name: string; title: string; lengthM: number }[];
  defaults: Omit<RaceChoice, 'track'>;
}

const RETRY_MS = 3000;

interface Answer<Body> {
  /** The latest that arrived. It stays while the next is fetched. */
  body: Body | null;
  failed: boolean;
}

/** Fetches `path`, tries again until it gets it, and with `refreshMs` keeps it fresh while the page is in view. */
export function useServerJson<Body>(path: string, refreshMs?: number): Answer<Body> {
  const [answer, setAnswer] = useState<Answer<Body>>({ body: null, failed: false });
  useEffect(() => {
    const asking = new AbortController();
    let timer: number | undefined;
    const ask = async () => {
      const body: Body | null = await fetch(path, { signal: asking.signal })
        .then((response) => (response.ok ? response.json() : null))
        .catch(() => null);
      if (asking.signal.aborted) return;
      setAnswer({ body, failed: body === null });
      const waitMs = body === null ? RETRY_MS : refreshMs;
      // A hidden page gets no frames, and so asks nothing.
      if (waitMs) timer = window.setTimeout(() => requestAnimationFrame(ask), waitMs);
    };
    void ask();
    return () => {
      asking.abort();
      clearTimeout(timer);
    };
  }, [path, refreshMs]);
  return answer;
}
