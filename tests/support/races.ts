import type { FinishedRace } from '../../server/store/finished-race.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';

/** A two-lap race as a room hands it over. `drivers` gives each name's laps, in finishing order; "Bot…" is a bot. */
export function finishedRace(drivers: Record<string, number[]>, changes = {}): FinishedRace {
  const { mode = 'server', rules = 'classic', track = BUILT_IN_TRACKS[0], replay = null } = changes;
  const entrants = Object.keys(drivers).map((name, colour) => ({ name, colour, bot: name.startsWith('Bot') }));
  const results = Object.values(drivers).map((lapsMs, slot) => ({
    ...entrants[slot],
    slot,
    position: slot + 1,
    status: lapsMs.length === 2 ? 'finished' : 'surrendered',
    timeMs: lapsMs.length === 2 ? lapsMs[0] + lapsMs[1] : null,
    bestLapMs: lapsMs.length > 0 ? Math.min(...lapsMs) : null,
    lapsMs,
    points: rules === 'arcade' ? 3 : 0,
  }));
  return { mode, setup: { heat: 1, track, laps: 2, rules, entrants, startTick: 300 }, results, replay };
}
