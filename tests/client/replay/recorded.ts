import { ARMS } from '../../../shared/lab/arms.ts';
import { uniformScenario } from '../../../shared/lab/scenario.ts';
import { createVirtualRace } from '../../../shared/racing/lab/virtual-race.ts';
import { decodeReplay } from '../../../shared/racing/replay/reader.ts';
import { packInput } from '../../../shared/racing/sim/input.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';

const GIVE_UP_MS = 300_000;

/** Races in virtual time. The last name is a player who never lifts or steers, so there is always a contact. */
export function recordedRace(names: string[], { laps = 1, rules = 'classic' } = {}) {
  const entrants = names.map((name, colour) => ({ name, colour, bot: colour < names.length - 1 }));
  const setup = { heat: 1, track: BUILT_IN_TRACKS[0], laps, rules, entrants, startTick: 300 };
  const drivers = [() => packInput({ throttle: 1, nitro: true })];
  const { time, server: authority } = createVirtualRace({
    setup,
    arm: ARMS.server,
    scenario: uniformScenario('lan', 1),
    seed: 1,
    drivers,
  });
  const botsAreHome = () => authority.board.scores.slice(0, -1).every(({ status }) => status !== 'racing');
  while (!botsAreHome() && time.nowMs < GIVE_UP_MS) time.runUntil(time.nowMs + 500);
  authority.end();
  const bytes = authority.replay();
  return { bytes, replay: decodeReplay(bytes) };
}
