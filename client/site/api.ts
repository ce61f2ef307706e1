// Calls to the server's HTTP API. Paths are relative to the page, so they hold under any path prefix.
import { useEffect, useState } from 'preact/hooks';

const TIMEOUT_MS = 10_000;

/** Its message is for the visitor. The status is 0 if no answer came. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function callApi<Answer>(path: string, init: RequestInit = {}): Promise<Answer> {
  const response = await fetch(`api/${path}`, { signal: AbortSignal.timeout(TIMEOUT_MS), ...init }).catch(() => {
    throw new ApiError(0, 'The server does not answer.');
  });
  if (response.status === 204) return undefined as Answer;
  // A proxy's error page is not JSON.
  const body = await response.json().catch(() => null);
  if (response.ok && body !== null) return body;
  throw new ApiError(response.status, body?.error ?? `The answer (status ${response.status}) was not the server's.`);
}

/** Fetches `path`, and again when it changes. `answer` and `error` are undefined while that is under way. */
export function useApi<Answer>(path: string): { answer?: Answer; error?: ApiError } {
  const [latest, setLatest] = useState<{ path: string; answer?: Answer; error?: ApiError }>();
  useEffect(() => {
    let wanted = true;
    callApi<Answer>(path).then(
      (answer) => wanted && setLatest({ path, answer }),
      (error) => wanted && setLatest({ path, error }),
    );
    return () => {
      wanted = false;
    };
  }, [path]);
  return latest?.path === path ? latest : {};
}
