// The files that describe a network. What is in them is read by shared/lab/inputs.
import { dirname, parse, resolve } from 'node:path';
import type { Trace } from '../../shared/lab/bottleneck.ts';
import { type Group, joinGroups } from '../../shared/lab/group.ts';
import { InputError } from '../../shared/lab/inputs/input-error.ts';
import { type PingLog, parsePingLog } from '../../shared/lab/inputs/ping-log.ts';
import { parseScenario } from '../../shared/lab/inputs/scenario-text.ts';
import { parseTrace } from '../../shared/lab/inputs/trace.ts';
import { readInputText } from '../terminal/input-file.ts';
import { UsageError } from '../terminal/usage.ts';

const MAX_SCENARIO_BYTES = 1024 * 1024;
const MAX_RECORDING_BYTES = 32 * 1024 * 1024;

export const readTrace = (path: string): Trace => parseTrace(readInputText(path, MAX_RECORDING_BYTES), path);
export const readPingLog = (path: string): PingLog => parsePingLog(readInputText(path, MAX_RECORDING_BYTES), path);

/** The files that it names are looked for from its own folder. */
export function readScenario(path: string): Group {
  return parseScenario(readInputText(path, MAX_SCENARIO_BYTES), path, (name) => {
    try {
      return readInputText(resolve(dirname(path), name), MAX_RECORDING_BYTES);
    } catch (error) {
      throw error instanceof UsageError ? new InputError(error.message) : error;
    }
  });
}

/** Each file is known by its bare name, unless two have the same. */
export function readScenarios(paths: readonly string[]): Group {
  const names = paths.map((path) => parse(path).name);
  const labels = new Set(names).size === names.length ? names : paths;
  return joinGroups(new Map(paths.map((path, index) => [labels[index], readScenario(path)])));
}
