// A scenario file: YAML, and so JSON too. docs/comparison.md gives the format.
import { dirname, resolve } from 'node:path';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import type { LinkSpec } from '../../shared/lab/link.ts';
import { accessLinks, NETWORKS, type NetworkName, type Scenario, scenarioOf } from '../../shared/lab/scenario.ts';
import { MAX_CARS } from '../../shared/racing/sim/state.ts';
import { readInputText } from '../terminal/input-file.ts';
import { UsageError } from '../terminal/usage.ts';
import { MAX_JITTER_MS, MAX_LOSS_PCT, MAX_RTT_MS } from './link-limits.ts';
import { readTrace } from './trace-file.ts';

const SCENARIO_VERSION = 1;
const MAX_SCENARIO_BYTES = 1024 * 1024;

const within = (min: number, max: number) => z.number(`must be a number from ${min} to ${max}`).min(min).max(max);
const path = {
  delayMs: within(0, MAX_RTT_MS / 2),
  jitterMs: within(0, MAX_JITTER_MS),
  lossPct: within(0, MAX_LOSS_PCT),
  burstMs: within(1, 10_000),
  duplicatePct: within(0, 100),
  reorderPct: within(0, 100),
};
const access = {
  ...path,
  kbps: within(16, 1e7),
  queueBytes: within(1500, 1e7),
  trace: z.string('must be a file name'),
};
const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: ({ code }) =>
      `${code === 'unrecognized_keys' ? 'is not one of' : 'must hold some of'} ${Object.keys(shape).join(', ')}`,
  });
const networkNames = Object.keys(NETWORKS) as NetworkName[];
const playerNumber = z.int('must be a player, counted from 1').min(1);

const schema = fields({
  version: z
    .literal(SCENARIO_VERSION, `must be ${SCENARIO_VERSION}, the only version that this Chicane reads`)
    .optional(),
  players: z
    .array(
      fields({
        name: z.string('must be text'),
        network: z.enum(networkNames, `must be one of ${networkNames.join(', ')}`),
        link: fields(access).partial(),
        up: fields(access).partial(),
        down: fields(access).partial(),
        server: fields(path).partial(),
      }).partial(),
      `must be a list of 1 to ${MAX_CARS} players`,
    )
    .min(1)
    .max(MAX_CARS),
  between: z
    .array(
      fields({
        players: z.tuple([playerNumber, playerNumber], 'must be a pair such as [1, 2]'),
        ...z.object(path).partial().shape,
      }),
      'must be a list',
    )
    .optional(),
});

type Place = readonly PropertyKey[];

export function parseScenario(text: string, file: string, loadTrace: (name: string) => number[]): Scenario {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { prettyErrors: false, logLevel: 'error', lineCounter });
  const at = (offset: number) => `${file} line ${lineCounter.linePos(offset).line}`;
  /** The line of a key, or of the nearest thing around it that the file has. */
  const offsetOf = (place: Place): number => {
    const parent: unknown = document.getIn(place.slice(0, -1), true);
    const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === place.at(-1))?.key;
    const node: unknown = key || document.getIn(place, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? (place.length > 0 ? offsetOf(place.slice(0, -1)) : 0);
  };
  const fault = (place: Place, why: string) => {
    const name = place.findLast((part) => typeof part === 'string') ?? 'the file';
    return new UsageError(`${at(offsetOf(place))}: ${JSON.stringify(name).slice(1, -1)} ${why}.`);
  };

  const [syntax] = document.errors;
  if (syntax)
    throw new UsageError(
      `${at(syntax.pos[0])} is not valid YAML or JSON (${syntax.code.toLowerCase().replaceAll('_', ' ')}).`,
    );
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw new UsageError(`${file}: ${(error as Error).message}.`);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) {
    // A misspelt key explains a missing one.
    const issue = parsed.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? parsed.error.issues[0];
    throw fault([...issue.path, ...(issue.code === 'unrecognized_keys' ? [issue.keys[0]] : [])], issue.message);
  }

  const scenario = scenarioOf(
    parsed.data.players.map((player, index) => {
      const links = accessLinks(player.network ?? null);
      const override = (link: LinkSpec, key: 'link' | 'up' | 'down') => {
        const { trace, ...figures } = player[key] ?? {};
        Object.assign(link, figures);
        try {
          if (trace !== undefined) link.trace = loadTrace(trace);
        } catch (error) {
          throw error instanceof UsageError
            ? fault(['players', index, key, 'trace'], `is no use: ${error.message.slice(0, -1)}`)
            : error;
        }
      };
      for (const way of ['up', 'down'] as const) for (const key of ['link', way] as const) override(links[way], key);
      Object.assign(links.server, player.server);
      return links;
    }),
  );
  for (const [index, { players, ...figures }] of (parsed.data.between ?? []).entries()) {
    const [a, b] = players.map((number) => number - 1);
    const count = scenario.players.length;
    if (a === b || Math.max(a, b) >= count)
      throw fault(['between', index, 'players'], `must be two different players from 1 to ${count}`);
    for (const link of [scenario.between[a][b], scenario.between[b][a]]) Object.assign(link, figures);
  }
  return scenario;
}

/** A trace's path is taken from the scenario's own folder. */
export function readScenario(file: string): Scenario {
  const traces = new Map<string, number[]>();
  return parseScenario(readInputText(file, MAX_SCENARIO_BYTES), file, (name) => {
    const trace = traces.get(name) ?? readTrace(resolve(dirname(file), name));
    traces.set(name, trace);
    return trace;
  });
}
