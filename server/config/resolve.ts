// Turns what a host wrote, wherever they wrote it, into checked settings.
import { closest, distance } from 'fastest-levenshtein';
import { DEFAULT_SETTINGS, flagOf, SETTINGS, type SettingKey, type Settings, variableOf } from './settings.ts';

/** Its message has one line for each mistake. */
export class SettingsError extends Error {}

/** One setting as it was given. `where` names the flag, variable or line for an error message. */
export type Given = { where: string } & ({ key: SettingKey; value: unknown } | { key: null; advice: string });

/** Names the settings file. It is not in the table, as the file can't hold it. */
export const FILE_VARIABLE = 'CHICANE_CONFIG';

const KEYS = Object.keys(SETTINGS) as SettingKey[];

/** The key that `spell` turns into `name`, or else advice on what was meant. */
export function findSetting(name: string, spell: (key: string) => string = String) {
  const key = KEYS.find((candidate) => spell(candidate) === name);
  if (key) return { key };
  const bare = (spelling: string) => spelling.toLowerCase().replace(/^chicane_|[^a-z]/g, '');
  const nearest = KEYS[KEYS.map(bare).indexOf(closest(bare(name), KEYS.map(bare)))];
  const isNear = distance(bare(name), bare(nearest)) <= Math.max(2, nearest.length / 3);
  return { key: null, advice: isNear ? `Did you mean ${spell(nearest)}?` : '`chicane serve --help` lists them all.' };
}

/**
 * Strips the quotes that `docker run --env-file` and Windows's `set` leave round a value,
 * and the CR that a shell keeps from a file with Windows line endings.
 */
export function valueOfVariable(text = ''): string {
  return text.replace(/\r$/, '').replace(/^(["'])((?:(?!\1).)*)\1$/s, '$2');
}

/** Kubernetes sets these in every pod, for each Service whose name is `chicane` or starts with `chicane-`. */
function isServiceLink(name: string, text: string): boolean {
  const isLinkName = /_SERVICE_(HOST$|PORT(_|$))|_PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?$/.test(name);
  return isLinkName || (name.endsWith('_PORT') && /^(tcp|udp|sctp):\/\//.test(text));
}

/** An empty variable counts as unset, since Compose passes one on for every blank in its file. */
export function fromVariables(variables: NodeJS.ProcessEnv): Given[] {
  return Object.entries(variables).flatMap(([name, raw]): Given[] => {
    // On Windows a variable's name has no case.
    const where = process.platform === 'win32' ? name.toUpperCase() : name;
    const text = valueOfVariable(raw);
    if (!where.startsWith('CHICANE_') || where === FILE_VARIABLE || !text || isServiceLink(where, text)) return [];
    const found = findSetting(where, variableOf);
    return [
      found.key ? { where, key: found.key, value: SETTINGS[found.key].kind.fromText(text) } : { where, ...found },
    ];
  });
}

export function fromFlags(flags: Partial<Record<SettingKey, string | boolean>>): Given[] {
  return KEYS.filter((key) => flags[key] !== undefined).map((key) => ({
    where: flagOf(key),
    key,
    value: SETTINGS[key].kind.fromText(String(flags[key])),
  }));
}

export function fromCode(options: Partial<Settings>): Given[] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([where, value]) => ({ where, value, ...findSetting(where) }));
}

/** Later entries win. Every entry is checked, even one that loses. */
export function resolveSettings(given: readonly Given[]): Settings {
  const values: Record<string, unknown> = { ...DEFAULT_SETTINGS };
  const mistakes: string[] = [];
  for (const entry of given) {
    if (entry.key === null) {
      mistakes.push(`${entry.where} is not a setting. ${entry.advice}`);
      continue;
    }
    const { kind, secret } = SETTINGS[entry.key];
    const parsed = kind.schema.safeParse(entry.value);
    if (parsed.success) values[entry.key] = parsed.data;
    else mistakes.push(`${entry.where} must be ${kind.expects}${secret ? '' : `, not ${quote(entry.value)}`}.`);
  }
  const settings = values as Settings;
  if (mistakes.length === 0 && settings.redisUrl !== null && settings.publicHost === null) {
    mistakes.push(
      `Redis is set, but no public address: the other servers could not send players here. Set ${namesOf('publicHost')}.`,
    );
  }
  for (const key of ['privateResults', 'privateMetrics'] as const) {
    if (mistakes.length === 0 && settings[key] && settings.password === null) {
      mistakes.push(`${namesOf(key)} needs a password to ask for. Set ${namesOf('password')}.`);
    }
  }
  if (mistakes.length > 0) throw new SettingsError(mistakes.join('\n'));
  return settings;
}

/** `--port or CHICANE_PORT`, for advice. */
export function namesOf(key: SettingKey): string {
  return `${flagOf(key)} or ${variableOf(key)}`;
}

function quote(value: unknown): string {
  const quoted = JSON.stringify(value);
  return quoted.length > 80 ? `${quoted.slice(0, 80)}…` : quoted;
}
