import { useEffect, useState } from 'preact/hooks';
import { callApi } from '../site/api.ts';

const RETRY_MS = 3000;

interface Answer<Body> {
  /** The latest that arrived. It stays while the next is fetched, and if that fails. */
  body: Body | null;
  failed: boolean;
}

/** Asks the API until it answers, and with `refreshMs` keeps the answer fresh while the page is in view. */
export function useServerJson<Body>(path: string, refreshMs?: number, init?: RequestInit): Answer<Body> {
  const [answer, setAnswer] = useState<Answer<Body>>({ body: null, failed: false });
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    let latest: Body | null = null;
    const ask = async () => {
      const body = await callApi<Body>(path, init).catch(() => null);
      if (!wanted) return;
      latest = body ?? latest;
      setAnswer({ body: latest, failed: body === null });
      const waitMs = body === null ? RETRY_MS : refreshMs;
      // A hidden page gets no frames, and so asks nothing.
      if (waitMs) timer = window.setTimeout(() => requestAnimationFrame(ask), waitMs);
    };
    void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, refreshMs]);
  return answer;
}
