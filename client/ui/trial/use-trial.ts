import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Medal } from '../../../shared/racing/bots/medals.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';
import { type Ghost, GhostPlayer } from '../../../shared/racing/replay/ghost.ts';
import type { RaceSetup } from '../../../shared/racing/rules/setup.ts';
import type { GhostLap } from '../../../shared/room/http-api.ts';
import { callApi } from '../../site/api.ts';
import { useGame } from '../game.ts';
import { ghostInAddress, showGhostInAddress } from './address.ts';
import { type GhostCar, NO_GHOST } from './ghost-car.ts';

/** A lap reaches the board a moment after it is set, unless the database is in trouble. */
const ASK_AGAIN_MS = 700;
const BACKOFF_FACTOR = 1.5;
/** How long the medals' laps are simulated before yielding to the event loop. */
const MEDAL_WORK_MS = 6;

export const MEDAL_NAMES: Record<Medal['metal'], string> = { gold: 'Gold', silver: 'Silver', bronze: 'Bronze' };

/** `own` is the driver's best lap, or the slowest medal's until they have one. */
export type GhostChoice =
  { of: 'own' | 'nobody' } | { of: 'medal'; metal: Medal['metal'] } | { of: 'driver'; name: string };

export interface Trial {
  /** Empty while they are being worked out. */
  medals: readonly Medal[];
  /** The driver's lap on the board: undefined until the server has answered. */
  own: GhostLap | null | undefined;
  /** The faster of that and this session's best. */
  bestMs: number | null;
  /** The chosen driver's lap on the board: undefined until the server has answered. */
  rival: GhostLap | null | undefined;
  choice: GhostChoice;
  choose(choice: GhostChoice): void;
  ghost: GhostCar | null;
}

/** Null for a session that is not a time trial, or is only being watched. */
export function useTrial({ setup, track, board, slot }: RaceClient): Trial | null {
  const driver = setup.timed?.kind === 'trial' && slot !== null ? slot : null;
  const [choice, setChoice] = useState<GhostChoice>(() => {
    const name = ghostInAddress();
    return name === null ? { of: 'own' } : { of: 'driver', name };
  });
  const ownName = driver === null ? null : board.entrants[driver].name || null;
  const sessionBestMs = driver === null ? null : board.scores[driver].bestLapMs;
  const rivalName = driver !== null && choice.of === 'driver' && choice.name !== ownName ? choice.name : null;
  const medals = useMedals(driver === null ? null : setup);
  const own = useBoardLap(setup.track.name, ownName, sessionBestMs);
  const rival = useBoardLap(setup.track.name, rivalName, null);

  const chosenLap = (): [name: string, ghost: Ghost] | [] => {
    if (choice.of === 'nobody') return [];
    if (rival?.ghost) return [rival.name, rival.ghost];
    if (choice.of !== 'medal' && own?.ghost) return ['Your best', own.ghost];
    const medal = choice.of === 'medal' ? medals.find(({ metal }) => metal === choice.metal) : medals.at(-1);
    return medal ? [MEDAL_NAMES[medal.metal], medal.ghost] : [];
  };
  const [name = '', lap] = chosenLap();
  const ghost = useMemo(
    () => (lap ? { entrant: { ...NO_GHOST, name }, player: new GhostPlayer(track, lap) } : null),
    [lap],
  );
  if (driver === null) return null;

  const choose = (next: GhostChoice) => {
    setChoice(next);
    showGhostInAddress(next.of === 'driver' ? next.name : null);
  };
  const bestMs = Math.min(own?.timeMs ?? Infinity, sessionBestMs ?? Infinity);
  return { medals, own, bestMs: bestMs === Infinity ? null : bestMs, rival, choice, choose, ghost };
}

/** Asks until the server answers with a lap at least as fast as `knownMs`, which the caller has seen set. */
function useBoardLap(track: string, name: string | null, knownMs: number | null): GhostLap | null | undefined {
  const { joinFlow } = useGame();
  const [answer, setAnswer] = useState<{ name: string; lap: GhostLap | null }>();
  useEffect(() => {
    if (name === null) return undefined;
    let wanted = true;
    let timer: number | undefined;
    const ask = async (waitMs: number) => {
      const path = `leaderboards/${encodeURIComponent(track)}/lap?${new URLSearchParams({ name })}`;
      const body = await callApi<{ lap: GhostLap | null }>(path, joinFlow.credentials).catch(() => null);
      if (!wanted) return;
      if (body) setAnswer({ name, lap: body.lap });
      const isCurrent = body !== null && (body.lap?.timeMs ?? Infinity) <= (knownMs ?? Infinity);
      if (!isCurrent) timer = window.setTimeout(ask, waitMs, BACKOFF_FACTOR * waitMs);
    };
    void ask(ASK_AGAIN_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [track, name, knownMs]);
  return answer?.name === name ? answer.lap : undefined;
}

function useMedals(setup: RaceSetup | null): readonly Medal[] {
  const [medals, setMedals] = useState<readonly Medal[]>([]);
  useEffect(() => {
    if (!setup) return undefined;
    let wanted = true;
    const drive = async () => {
      // Only a trial needs the bots' and the rules' code in the page.
      const laps = (await import('../../../shared/racing/bots/medals.ts')).driveMedalLaps(setup);
      for (let pauseAtMs = 0; wanted; ) {
        const step = laps.next();
        if (step.done) return setMedals(step.value);
        if (performance.now() < pauseAtMs) continue;
        await new Promise((resolve) => setTimeout(resolve));
        pauseAtMs = performance.now() + MEDAL_WORK_MS;
      }
    };
    drive().catch((error) => console.warn('The medals could not be worked out.', error));
    return () => {
      wanted = false;
    };
  }, [setup?.heat]);
  return medals;
}
