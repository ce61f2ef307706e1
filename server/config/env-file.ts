// A `.env` file, read as Docker Compose reads it, so that one file gives one password with Docker and without.
// Node's own reader differs silently: it cuts `a#b` short, and lets an unclosed quote swallow the lines after it.
import { SettingsError } from './resolve.ts';
import { readText } from './settings-file.ts';

export interface EnvEntry {
  name: string;
  text: string;
  /** The file and line. */
  place: string;
}

/** A name, and either a quoted value, which may span lines, or else the rest of the line. */
const ENTRY =
  /^[ \t]*(?:export[ \t]+)?(?<name>[\w.-]+)[ \t]*[=:][ \t]*(?:(?<quote>["'])(?<quoted>(?:\\.|(?!\k<quote>)[^\\])*)\k<quote>[ \t]*(?:#[^\n]*)?$|(?<plain>[^\n]*))|^[ \t]*(?<other>[^#\s][^\n]*)/gms;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

/** Gives the `CHICANE_` entries alone: the others belong to Compose, or to another program. */
export function readEnvFile(path: string): EnvEntry[] {
  const content = readText(path);
  return [...content.matchAll(ENTRY)].flatMap(({ index, groups }) => {
    const { name, quote, quoted, plain, other } = { ...groups };
    const place = `${path} line ${content.slice(0, index).split('\n').length}`;
    const refuse = (fault: string) => new SettingsError(`${place} ${fault}`);
    if (other && /CHICANE_\w+\b\s*\S/i.test(other)) throw refuse('must be written as NAME=value.');
    if (!name?.toUpperCase().startsWith('CHICANE_')) return [];
    if (name !== name.toUpperCase()) throw refuse(`must have its name in capitals: ${name.toUpperCase()}.`);
    if (quote === "'") return [{ name, place, text: quoted.replaceAll("\\'", "'") }];
    if (!quote && /^["']/.test(plain)) throw refuse('opens a quote that does not close at the end of the value.');

    const text = quote
      ? quoted.replace(/\\(.)/g, (sequence, letter) => ESCAPES[letter] ?? sequence)
      : plain.replace(/ #.*/, '').trim();
    if (/\$[a-z_{]/i.test(text.replaceAll('$$', ''))) {
      throw refuse('holds a $, which Compose would take for a variable. Write the value out, in single quotes.');
    }
    return [{ name, place, text: text.replaceAll('$$', '$') }];
  });
}
