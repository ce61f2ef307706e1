// Who gets which colour and place on the grid.

import { COLOURS, type Entrant } from '../racing/rules/setup.ts';
import { freeName } from './names.ts';
import { GRID_PLACES, type Profile } from './view.ts';

/** The wanted colour, or the next that is free. Only in a room with more members than colours is one shared. */
export function freeColour(wanted: number, taken: readonly number[]): number {
  const colours = COLOURS.map((_, step) => (wanted + step) % COLOURS.length);
  return colours.find((colour) => !taken.includes(colour)) ?? wanted;
}

/** Bots take the front of the grid, so that a newcomer has a car to follow and none charging up from behind. */
export function formGrid(drivers: readonly Profile[], fillTo: number): Entrant[] {
  const entrants: Entrant[] = [];
  const enter = (name: string, colour: number, bot: boolean) => {
    const takenNames = entrants.map((entrant) => entrant.name);
    const takenColours = entrants.map((entrant) => entrant.colour);
    entrants.push({ name: freeName(name, takenNames), colour: freeColour(colour, takenColours), bot });
  };
  for (const { name, colour } of drivers) enter(name, colour, false);
  for (let bot = 1; entrants.length < Math.min(fillTo, GRID_PLACES.server); bot++) enter(`Bot ${bot}`, 0, true);
  return [...entrants.slice(drivers.length), ...entrants.slice(0, drivers.length)];
}
