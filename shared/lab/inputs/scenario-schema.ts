// What a scenario file may hold. docs/networks.md gives the format.
import * as z from 'zod';
import { MAX_PLAYERS } from '../../engine/game.ts';
import { MAX_BURST_MS, MAX_JITTER_MS, MAX_LOSS_PCT, MAX_RTT_MS, NETWORK_NAMES } from '../scenario.ts';
import { MAX_KBPS, MIN_KBPS } from './trace.ts';

export const SCENARIO_VERSION = 1;
const MAX_SERVERS = 8;

const within = (min: number, max: number) => z.number(`must be a number from ${min} to ${max}`).min(min).max(max);
const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: ({ code }) =>
      `${code === 'unrecognized_keys' ? 'is not one of' : 'must hold some of'} ${Object.keys(shape).join(', ')}`,
  });

const fileName = z.string('must be a file name');
const name = z.string('must be text');
const place = z.union(
  [z.string(), z.tuple([within(-90, 90), within(-180, 180)])],
  'must be a city, or [latitude, longitude] in degrees',
);
const path = fields({
  delayMs: within(0, MAX_RTT_MS / 2),
  jitterMs: within(0, MAX_JITTER_MS),
  lossPct: within(0, MAX_LOSS_PCT),
  burstMs: within(1, MAX_BURST_MS),
  duplicatePct: within(0, 100),
  reorderPct: within(0, 100),
  ping: fileName,
}).partial();
const access = fields({
  ...path.shape,
  kbps: within(MIN_KBPS, MAX_KBPS),
  queueBytes: within(1500, 1e7),
  trace: fileName,
}).partial();
const player = z.union([z.int().min(1), z.string()], 'must be players, by name or counted from 1');

export const scenarioSchema = fields({
  version: z
    .literal(SCENARIO_VERSION, `must be ${SCENARIO_VERSION}, the only version that this Chicane reads`)
    .optional(),
  servers: z
    .array(fields({ name, place }).partial(), `must be a list of 1 to ${MAX_SERVERS} servers`)
    .min(1)
    .max(MAX_SERVERS)
    .optional(),
  players: z
    .array(
      fields({
        name,
        place,
        network: z.enum(NETWORK_NAMES, `must be one of ${NETWORK_NAMES.join(', ')}`),
        link: access,
        up: access,
        down: access,
        server: path,
        servers: z.record(z.string(), path, "must give a path under each server's name"),
      }).partial(),
      `must be a list of 1 to ${MAX_PLAYERS} players`,
    )
    .min(1)
    .max(MAX_PLAYERS),
  between: z
    .array(
      fields({ players: z.tuple([player, player], 'must be a pair such as [1, 2]'), ...path.shape }),
      'must be a list',
    )
    .optional(),
});

export type ScenarioFile = z.infer<typeof scenarioSchema>;
export type LinkEntry = z.infer<typeof access>;
/** Keys and indexes, from the top of a file down. */
export type KeyPath = readonly PropertyKey[];

/** What is wrong with one key of a scenario, worded to follow the key's name. */
export class KeyError extends Error {
  readonly keyPath: KeyPath;

  constructor(keyPath: KeyPath, why: string) {
    super(why);
    this.keyPath = keyPath;
  }
}
