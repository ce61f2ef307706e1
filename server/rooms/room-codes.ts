import { randomInt } from 'node:crypto';

/** No vowels, so no words; and nothing that is mistaken for another character when read aloud or off a screen. */
const LETTERS = 'BCDFGHJKMNPQRSTVWXZ23456789';
/** A round's code is longer, so no other room can take it while the round's own is closed. */
const LENGTHS = { room: 5, round: 6 };

export type CodeKind = keyof typeof LENGTHS;

export function randomCode(kind: CodeKind): string {
  return Array.from({ length: LENGTHS[kind] }, () => LETTERS[randomInt(LETTERS.length)]).join('');
}

export function isCode(text: string, kind: CodeKind): boolean {
  return text.length === LENGTHS[kind] && [...text].every((letter) => LETTERS.includes(letter));
}
