// A time trial's medals. Each is the best lap of one bot, driven under the trial's own rules with a fixed seed, so
// every machine works out the same times.
import type { Ghost } from '../replay/ghost.ts';
import { RecordedRace } from '../replay/recorded-race.ts';
import { MAX_SESSION_S, type RaceSetup } from '../rules/setup.ts';
import { createPose, readPose } from '../sim/pose.ts';
import { BotDriver } from './driver.ts';

const MEDAL_SKILLS = [
  ['gold', 1],
  ['silver', 0.6],
  ['bronze', 0.15],
] as const;
/** Two, because only the second lap has a full flying start. */
const LAPS = 2;
const TICKS_PER_YIELD = 60;

export interface Medal {
  metal: (typeof MEDAL_SKILLS)[number][0];
  ghost: Ghost;
}

/** Yields often, so that a page can spread the work. Returns the fastest first; a bot with no valid lap sets none. */
export function* driveMedalLaps({
  track,
  trackLimits,
}: Pick<RaceSetup, 'track' | 'trackLimits'>): Generator<void, Medal[]> {
  const entrants = MEDAL_SKILLS.map(([name]) => ({ name, colour: 0, bot: false }));
  const timed = { kind: 'trial', seconds: MAX_SESSION_S } as const;
  const race = new RecordedRace({
    heat: 0,
    track,
    laps: 0,
    rules: 'classic',
    entrants,
    startTick: 0,
    trackLimits,
    timed,
  });
  const drivers = MEDAL_SKILLS.map(([, skill]) => new BotDriver(race.track, { seed: 1, skill }));
  const poses = drivers.map(createPose);
  while (race.board.scores.some(({ status }) => status === 'racing')) {
    for (const [slot, pose] of poses.entries()) readPose(race.state, slot, pose);
    race.advance(drivers.map((driver, slot) => driver.drive(poses, slot)));
    if (race.tick % TICKS_PER_YIELD !== 0) continue;
    for (const [slot, { status, lapsMs }] of race.board.scores.entries()) {
      if (status === 'racing' && lapsMs.length === LAPS)
        race.intervene({ type: 'retire', slot, reason: 'surrendered' });
    }
    yield;
  }
  race.intervene({ type: 'end' });
  const ghosts = [...race.ghosts.values()].sort((a, b) => a.lapMs - b.lapMs);
  return ghosts.map((ghost, index) => ({ metal: MEDAL_SKILLS[index][0], ghost }));
}
