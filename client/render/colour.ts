import { COLOURS, type Entrant } from '../../shared/racing/rules/setup.ts';

// A colour is 0xRRGGBB, as displayed.
export const redOf = (colour: number): number => (colour >> 16) / 255;
export const greenOf = (colour: number): number => ((colour >> 8) & 255) / 255;
export const blueOf = (colour: number): number => (colour & 255) / 255;

export function mixColours(from: number, to: number, share: number): number {
  let mixed = 0;
  for (let shift = 0; shift <= 16; shift += 8) {
    mixed |= Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  }
  return mixed;
}

export const paintOf = (entrant: Pick<Entrant, 'colour'>): number =>
  Number.parseInt(COLOURS[entrant.colour].hex.slice(1), 16);

export const cssOf = (colour: number): string => `#${colour.toString(16).padStart(6, '0')}`;
