// What the admin may send about a championship. Each refusal names the limit.
import { z } from 'zod';
import { MAX_LAPS, MAX_NAME_LENGTH, MAX_SESSION_S } from '../../shared/racing/rules/setup.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import { CHAMPIONSHIP_LIMITS as LIMITS } from '../../shared/room/championship/api.ts';
import { foldName, printable } from '../../shared/room/names.ts';
import { GRID_ORDERS } from '../../shared/room/schedule.ts';
import { trackCalled } from '../tracks.ts';
import { lineOfText } from './replies.ts';

const driverName = z
  .string()
  .transform(printable)
  .refine((name) => name !== '', 'A name needs a letter, a digit or a sign')
  .refine((name) => [...name].length <= MAX_NAME_LENGTH, {
    error: ({ input }) => `${input} is longer than ${MAX_NAME_LENGTH} characters`,
  });

const roster = z
  .array(driverName)
  .max(LIMITS.drivers, `A roster has ${LIMITS.drivers} drivers at most`)
  .superRefine((names, issues) => {
    const twice = names.find((name, index) => names.findIndex((other) => foldName(other) === foldName(name)) < index);
    if (twice) issues.addIssue(`${twice} is there twice`);
  });

const session = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('race'),
    laps: z.int().min(1).max(MAX_LAPS),
    grid: z.literal(GRID_ORDERS).optional(),
  }),
  z.strictObject({ kind: z.literal(['practice', 'qualifying']), seconds: z.int().min(1).max(MAX_SESSION_S) }),
]);

/** A time with no zone would mean one moment to the sender and another to the server. */
const moment = z.iso
  .datetime({ offset: true, error: 'Give a time with its zone, such as 2030-03-08T20:00:00+01:00' })
  .transform((time) => new Date(time).toISOString());

export function championshipBodies(tracks: readonly TrackSource[]) {
  const track = z
    .string()
    .refine((typed) => trackCalled(tracks, typed), { error: ({ input }) => `There is no track called ${input}` })
    .transform((typed) => trackCalled(tracks, typed)?.name ?? typed);
  const round = z.strictObject({
    track,
    startsAt: moment.nullable().default(null),
    sessions: z.array(session).min(1).max(LIMITS.sessionsPerRound),
  });
  const settings = z.strictObject({
    name: lineOfText(LIMITS.nameLength),
    points: z
      .array(z.number().min(0).max(LIMITS.pointsPerPlace))
      .min(1)
      .max(LIMITS.drivers * 2),
  });
  return {
    round,
    settings,
    driver: z.strictObject({ name: driverName }),
    championship: settings.extend({ drivers: roster, rounds: z.array(round).max(LIMITS.rounds) }),
  };
}
