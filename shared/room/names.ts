// People's names: what may be in one, and when two are the same.
import { MAX_NAME_LENGTH } from './view.ts';

/** Controls, and characters that are invisible or turn the text around. The joiner stays: emoji and Persian need it. */
const UNPRINTABLE = /(?![\u200c\u200d])[\p{C}\u115f\u1160\u2800\u3164\uffa0]/gu;
/** No script stacks more marks on one letter; a tower of them would cover its neighbours. */
const STACKED_MARKS = /(\p{M}{3})\p{M}+/gu;
const VISIBLE = /[\p{L}\p{N}\p{P}\p{S}]/u;

const cut = (text: string, length: number) => [...text].slice(0, length).join('').trim();

/** One line, with nothing in it that hides or disturbs other text. Empty if nothing visible is left. */
export function printable(text: string): string {
  const kept = text.normalize().replace(/\s/g, ' ').replace(UNPRINTABLE, '').replace(STACKED_MARKS, '$1');
  return VISIBLE.test(kept) ? kept.replace(/ +/g, ' ').trim() : '';
}

/** Printable and short. */
export function cleanName(wanted: string): string {
  return printable(cut(printable(wanted), MAX_NAME_LENGTH)) || 'Driver';
}

/**
 * Equal for names that differ only in case, width, spacing or invisible characters.
 * The database holds it for each driver, so a change to it needs a migration.
 */
export function foldName(name: string): string {
  const visible = printable(name.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, ''));
  // Upper case joins ß with ss, and ς with σ.
  return visible.toLowerCase().toUpperCase().normalize('NFKC');
}

/** The wanted name, cleaned, with a number after it if it is in `taken` or is reserved. */
export function freeName(wanted: string, taken: readonly string[], isReserved = (_name: string) => false): string {
  const folded = new Set(taken.map(foldName));
  const stem = cleanName(wanted);
  let name = stem;
  for (let number = 2; folded.has(foldName(name)) || isReserved(name); number++) {
    name = `${cut(stem, MAX_NAME_LENGTH - ` ${number}`.length)} ${number}`;
  }
  return name;
}
