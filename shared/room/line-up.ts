// Who is in which slot of a session, and the setup that follows from it.
import { referenceLine } from '../racing/bots/reference-line.ts';
import type { Join } from '../racing/rules/events.ts';
import { COUNTDOWN_TICKS, type Entrant, type RaceSetup, type Rules } from '../racing/rules/setup.ts';
import { MAX_CARS } from '../racing/sim/state.ts';
import { TICKS_PER_S } from '../racing/sim/time.ts';
import { buildTrack } from '../racing/track/build.ts';
import type { TrackSource } from '../racing/track/track.ts';
import { formGrid, freeColour } from './grid.ts';
import { freeName } from './names.ts';
import type { Classified, GridOrder, Schedule, SessionPlan } from './schedule.ts';
import type { Member } from './view.ts';

/** Nobody races a trial's start, so its countdown need only cover loading the track. */
const TRIAL_COUNTDOWN_TICKS = 3 * TICKS_PER_S;
const SPARE: Entrant = { name: '', colour: 0, bot: false, spare: true };

interface Entry {
  heat: number;
  track: TrackSource;
  rules: Rules;
  /** Bots fill the grid up to this many cars. */
  bots: number;
  drivers: readonly Member[];
}

/** The session's setup, and by slot the member who drives each car that has one. */
export function lineUp(plan: SessionPlan, { format, lastResult, isUnderWay }: Schedule, entry: Entry) {
  const { heat, track, drivers, bots } = entry;
  // A late driver does not take the place of a bot that has qualified, unless the grid is full.
  const qualifiedBots = isUnderWay && bots > 0 ? lastResult.filter(({ bot }) => bot).length : 0;
  const arrived = formGrid(drivers, Math.max(bots, drivers.length + qualifiedBots));
  const cars = arrived.map((entrant, index) => ({
    entrant,
    member: entrant.bot ? undefined : drivers[index - (arrived.length - drivers.length)],
  }));
  const order: GridOrder = plan.kind === 'race' ? (plan.grid ?? 'result') : 'arrival';
  if (order !== 'arrival') {
    const result = order === 'reversed' ? lastResult.toReversed() : lastResult;
    const rank = ({ entrant, member }: (typeof cars)[number]) => placeIn(result, member ?? entrant) ?? result.length;
    cars.sort((a, b) => rank(a) - rank(b));
  }
  const entrants = cars.map(({ entrant }) => entrant);
  const common = { heat, track, ...(format.trackLimits && { trackLimits: referenceLine(buildTrack(track)) }) };
  const setup: RaceSetup =
    plan.kind === 'race'
      ? {
          ...common,
          laps: plan.laps,
          rules: entry.rules,
          entrants,
          startTick: COUNTDOWN_TICKS,
          botsRaceOn: true,
          runnersRankFirst: true,
        }
      : {
          ...common,
          laps: 0,
          rules: 'classic',
          entrants: Array.from({ length: MAX_CARS }, (_, slot) => entrants.at(slot) ?? SPARE),
          startTick: plan.kind === 'trial' ? TRIAL_COUNTDOWN_TICKS : COUNTDOWN_TICKS,
          timed: plan,
        };
  return { setup, members: cars.map(({ member }) => member) };
}

/** From 0. Null for a driver who is not in the result. */
export function placeIn(result: readonly Classified[], { id, name }: Classified): number | null {
  const byId = id === undefined ? -1 : result.findIndex((place) => place.id === id);
  const index = byId >= 0 ? byId : result.findIndex((place) => place.name === name);
  return index >= 0 ? index : null;
}

/**
 * How a member gets into a timed session: in their own slot, in one that they left under the same name, or in a spare
 * one. Null if there is none.
 */
export function joinOf(member: Member, entrants: readonly Entrant[], members: readonly Member[]): Join | null {
  const isFree = (slot: number) => !members.some((other) => other.slot === slot);
  const left = entrants.findIndex(({ name, bot }, slot) => name === member.name && !bot && isFree(slot));
  const slot = member.slot ?? (left >= 0 ? left : entrants.findIndex(({ spare }) => spare));
  if (slot < 0) return null;
  if (!entrants[slot].spare) return { type: 'join', slot, name: entrants[slot].name, colour: entrants[slot].colour };
  const others = entrants.filter(({ spare }) => !spare);
  const names = others.map(({ name }) => name);
  const colours = others.map(({ colour }) => colour);
  return { type: 'join', slot, name: freeName(member.name, names), colour: freeColour(member.colour, colours) };
}
