// The settings file: YAML, and so JSON too.
import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { findSetting, type Given, SettingsError } from './resolve.ts';
import { SETTINGS, type SettingKey } from './settings.ts';

export function fromFile(path: string): Given[] {
  const lineCounter = new LineCounter();
  // Failsafe keeps every value as text, so the password 007 is not the number 7. Pretty errors would quote secrets.
  const document = parseDocument(readText(path), { schema: 'failsafe', prettyErrors: false, lineCounter });
  const lineAt = (offset: number) => `${path} line ${lineCounter.linePos(offset).line}`;

  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const cause = fault.code.toLowerCase().replaceAll('_', ' ');
    const advice = 'Write each setting once, as `key: value`, and put text with punctuation in quotes.';
    throw new SettingsError(`${lineAt(fault.pos[0])} is not valid YAML (${cause}). ${advice}`);
  }
  const { contents } = document;
  if (contents === null || isBlank(contents)) return [];
  if (!isMap(contents)) throw new SettingsError(`${path} must hold one \`key: value\` a line, such as \`laps: 5\`.`);

  return contents.items.flatMap(({ key: name, value }): Given[] => {
    const where = `${lineAt(name.range[0])}: ${name}`;
    const found = findSetting(String(name));
    if (found.key === null) return [{ where, ...found }];
    return isBlank(value) ? [] : [{ where, key: found.key, value: read(found.key, value) }];
  });
}

function read(key: SettingKey, node: unknown): unknown {
  const { fromText } = SETTINGS[key].kind;
  if (isScalar(node)) return fromText(String(node.value));
  if (isSeq(node)) return node.items.flatMap((item) => read(key, item));
  // No setting takes a mapping or an alias, so this is refused, and shows the host how their line was read.
  return isMap(node) ? node.toJSON() : { alias: String(node) };
}

function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && ['', '~', 'null'].includes(String(node.value)));
}

/** A byte that is not Unicode text is refused, since a password that holds it would not be the one that was typed. */
export function readText(path: string): string {
  try {
    const text = legacyHookDecode(readFileSync(path));
    if (text.includes('\uFFFD')) throw new Error('save it as UTF-8');
    return text.replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new SettingsError(`The settings file ${path} can't be read: ${(error as Error).message}.`);
  }
}
