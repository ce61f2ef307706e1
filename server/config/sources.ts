// Gathers a server's settings from its four sources: the settings file, `.env`, variables and flags.
import { statSync } from 'node:fs';
import { readEnvFile } from './env-file.ts';
import {
  FILE_VARIABLE,
  fromFlags,
  fromVariables,
  type Given,
  namesOf,
  resolveSettings,
  valueOfVariable,
} from './resolve.ts';
import type { Settings } from './settings.ts';
import { fromFile } from './settings-file.ts';

export type Flags = Parameters<typeof fromFlags>[0] & { config?: string };

export interface LoadedSettings {
  settings: Settings;
  /** The files that were read. */
  files: string[];
  /** A sentence for each setting that was given and does not apply. None quotes a value. */
  unapplied: string[];
}

export function loadSettings(flags: Flags, variables: NodeJS.ProcessEnv, envPath = '.env'): LoadedSettings {
  // A Python virtual environment is often a folder of that name.
  const entries = statSync(envPath, { throwIfNoEntry: false })?.isFile() ? readEnvFile(envPath) : [];
  const inEnvFile = entries.flatMap(({ name, text, place }) =>
    fromVariables({ [name]: text }).map((given) => ({ ...given, where: `${place}: ${name}` })),
  );
  const file =
    flags.config ||
    valueOfVariable(variables[FILE_VARIABLE] || entries.findLast(({ name }) => name === FILE_VARIABLE)?.text);
  const given = [...(file ? fromFile(file) : []), ...inEnvFile, ...fromVariables(variables), ...fromFlags(flags)];
  const settings = resolveSettings(given);

  const unapplied = overridden(given);
  if (settings.publicPort !== null && settings.publicHost === null) {
    unapplied.push(`The public port does not apply until ${namesOf('publicHost')} is set.`);
  }
  return { settings, files: [file, entries.length > 0 ? envPath : ''].filter(Boolean), unapplied };
}

function overridden(given: readonly Given[]): string[] {
  const asText = (entry: Given) => JSON.stringify(entry.key && entry.value);
  return given.flatMap((entry) => {
    const winner = given.findLast(({ key }) => key === entry.key) ?? entry;
    if (asText(winner) === asText(entry)) return [];
    const composeSetsIt = ['CHICANE_PORT', 'CHICANE_UDP_PORT'].includes(winner.where);
    const advice = composeSetsIt ? ' Under Compose, set it in .env, so that it is published too.' : '';
    return [`${entry.where} does not apply, since ${winner.where} overrides it.${advice}`];
  });
}
