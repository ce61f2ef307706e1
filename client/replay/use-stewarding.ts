import { useEffect, useState } from 'preact/hooks';
import type { Sanction } from '../../shared/racing/rules/penalties.ts';
import type { ListedRace } from '../../shared/room/http-api.ts';
import { callAdmin, rememberedToken, rememberToken, TOKEN_REFUSED } from '../site/admin-token.ts';
import { type ApiError, callApi } from '../site/api.ts';

type Decision = Sanction & { name: string; reason: string; atMs: number | null };

export type Stewarding = ReturnType<typeof useStewarding>;

/** A stored race as it is classified now, and what a steward can do to it. A replay from a file has no `raceId`. */
export function useStewarding(raceId: string | null) {
  const [race, setRace] = useState<ListedRace | null>(null);
  const [token, setToken] = useState(rememberedToken);
  const [error, setError] = useState<Error | null>(null);
  const [busy, setBusy] = useState(false);
  const path = `results/${encodeURIComponent(raceId ?? '')}`;

  useEffect(() => {
    if (raceId) callApi<ListedRace>(path).then(setRace, setError);
  }, [raceId]);

  function keepToken(next: string) {
    rememberToken(next);
    setToken(next);
  }

  /** Resolves with whether the change was made. The race is read again either way, as a lost answer may hide one. */
  async function change(subpath: string, method: string, body?: Decision): Promise<boolean> {
    setBusy(true);
    const failure = await callAdmin(token, path + subpath, method, body).then(
      () => null,
      (error: ApiError) => error,
    );
    setError(failure);
    if (failure && TOKEN_REFUSED.includes(failure.status)) keepToken('');
    await callApi<ListedRace>(path).then(setRace, setError);
    setBusy(false);
    return failure === null;
  }

  return {
    race,
    error,
    busy,
    isSignedIn: token !== '',
    clearError: () => setError(null),
    signIn: (typed: string) =>
      callAdmin<ListedRace>(typed, path).then((current) => {
        setRace(current);
        setError(null);
        keepToken(typed);
      }, setError),
    give: (decision: Decision) => change('/penalties', 'POST', decision),
    withdraw: (penaltyId: string) => change(`/penalties/${penaltyId}`, 'DELETE'),
  };
}
