// Who gets which name, colour and place on the grid.

import { COLOURS, type Entrant } from '../racing/rules/setup.ts';
import { GRID_PLACES, MAX_NAME_LENGTH, type Profile } from './view.ts';

/** Controls, and characters that are invisible or turn the text around. The joiner stays: emoji and Persian need it. */
const UNPRINTABLE = /(?![\u200c\u200d])[\p{C}\u115f\u1160\u2800\u3164\uffa0]/gu;
/** No script stacks more marks on one letter; a tower of them would cover its neighbours. */
const STACKED_MARKS = /(\p{M}{3})\p{M}+/gu;
const VISIBLE = /[\p{L}\p{N}\p{P}\p{S}]/u;

const cut = (text: string, length: number) => [...text].slice(0, length).join('').trim();

/** A name that is printable, short, and unlike those in `taken`. */
export function freeName(wanted: string, taken: readonly string[]): string {
  const printable = wanted.normalize().replace(/\s/g, ' ').replace(UNPRINTABLE, '').replace(STACKED_MARKS, '$1');
  const short = cut(printable.replace(/ +/g, ' ').trim(), MAX_NAME_LENGTH);
  const stem = VISIBLE.test(short) ? short : 'Driver';
  const isTaken = (name: string) => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${cut(stem, MAX_NAME_LENGTH - ` ${number}`.length)} ${number}`;
  return name;
}

/** The wanted colour, or the next that is free. Only in a room with more members than colours is one shared. */
export function freeColour(wanted: number, taken: readonly number[]): number {
  const colours = COLOURS.map((_, step) => (wanted + step) % COLOURS.length);
  return colours.find((colour) => !taken.includes(colour)) ?? wanted;
}

/** Bots take the front of the grid, so that a newcomer has a car to follow and none charging up from behind. */
export function formGrid(drivers: readonly Profile[], fillTo: number): Entrant[] {
  const entrants: Entrant[] = [];
  const enter = (name: string, colour: number, bot: boolean) =>
    entrants.push({
      name: freeName(
        name,
        entrants.map((entrant) => entrant.name),
      ),
      colour: freeColour(
        colour,
        entrants.map((entrant) => entrant.colour),
      ),
      bot,
    });
  for (const { name, colour } of drivers) enter(name, colour, false);
  for (let bot = 1; entrants.length < Math.min(fillTo, GRID_PLACES.server); bot++) enter(`Bot ${bot}`, 0, true);
  return [...entrants.slice(drivers.length), ...entrants.slice(0, drivers.length)];
}
