// One picture holds every sign, so that all that is built is one draw call for each plot of land.
import { Random } from '../../../shared/math/random.ts';
import { COLOURS } from '../../../shared/racing/rules/setup.ts';
import type { Patch } from '../shape.ts';

export const SIGNS_SIZE = 1024;

const patch = (x: number, y: number, width: number, height: number): Patch => [
  x / SIGNS_SIZE,
  y / SIGNS_SIZE,
  (x + width) / SIGNS_SIZE,
  (y + height) / SIGNS_SIZE,
];

const SLOGANS = [
  ['CHICANE', '#d81e2c', '#ffffff'],
  ['SLIPSTREAM', '#14306e', '#ffffff'],
  ['NITRO', '#ffcf1f', '#15161a'],
  ['APEX', '#0d7a4d', '#ffffff'],
  ['285 MPH', '#17181d', '#ffcf1f'],
  ['DOWNFORCE', '#f1f1f1', '#d81e2c'],
] as const;

export const BOARD_DISTANCES_M = [50, 100, 150];

/** The top left corner stays white, for all that has only a colour. */
export const SIGNS = {
  slogans: SLOGANS.map((_, index) => patch(512, 96 * index + 12, 512, 72)),
  rail: patch(0, 108, 480, 72),
  /** They point to the reader's right. */
  arrows: patch(0, 204, 480, 72),
  boards: BOARD_DISTANCES_M.map((_, index) => patch(160 * index + 8, 308, 144, 104)),
  garage: patch(0, 440, 480, 136),
  crowd: patch(0, 620, 1024, 48),
  title: patch(0, 720, 1024, 88),
};

export function paintSigns(pen: CanvasRenderingContext2D, title: string): void {
  const fill = (colour: string, x: number, y: number, width: number, height: number) => {
    pen.fillStyle = colour;
    pen.fillRect(x, y, width, height);
  };
  /** Paints a sign from its own corner, on a ground that runs past its edges so that no neighbour bleeds in. */
  const sign = (where: Patch, ground: string, paint: (width: number, height: number) => void) => {
    const [left, top, right, bottom] = where.map((edge) => edge * SIGNS_SIZE);
    pen.setTransform(1, 0, 0, 1, left, top);
    fill(ground, -8, -12, right - left + 16, bottom - top + 24);
    paint(right - left, bottom - top);
  };
  const words = (text: string, colour: string) => (width: number, height: number) => {
    pen.font = `italic 900 ${0.8 * height}px Arial, sans-serif`;
    pen.textAlign = 'center';
    pen.fillStyle = colour;
    pen.fillText(text, width / 2, 0.79 * height, 0.86 * width);
  };

  fill('#fff', 0, 0, SIGNS_SIZE, SIGNS_SIZE);
  for (const [index, [text, ground, ink]] of SLOGANS.entries()) sign(SIGNS.slogans[index], ground, words(text, ink));
  for (const [index, distanceM] of BOARD_DISTANCES_M.entries()) {
    sign(SIGNS.boards[index], '#fff', words(String(distanceM), '#111'));
  }
  sign(SIGNS.rail, '#c3c8cf', (width, height) => {
    for (const y of [0, 24, 48]) {
      fill('#eef1f4', 0, y + 2, width, 5);
      fill('#737a85', 0, y + 18, width, 6);
    }
    for (const x of [110, 350]) fill('#4c525b', x, 0, 16, height);
  });
  sign(SIGNS.arrows, '#f4f4f4', (width, height) => {
    pen.fillStyle = '#d81e2c';
    for (let x = 4; x < width; x += 120)
      pen.fill(new Path2D(`M${x} 0h62l46 ${height / 2}-46 ${height / 2}h-62l46-36z`));
  });
  sign(SIGNS.garage, '#e4e6ea', (width) => {
    fill('#2a4a6c', 0, 12, width, 40);
    for (let bay = 0; bay < 12; bay++) fill('#b9c6d4', 40 * bay, 12, 3, 40);
    for (let bay = 0; bay < 4; bay++) {
      fill('#23262d', 120 * bay + 12, 78, 96, 70);
      fill(COLOURS[bay].hex, 120 * bay + 12, 68, 96, 12);
    }
  });
  sign(SIGNS.crowd, '#3b414e', (width) => {
    const random = new Random(1);
    for (let seat = 0; seat < width / 6; seat++) {
      if (random.chance(0.1)) continue;
      const [x, y] = [seat * 6 + random.between(-1, 1), (seat % 2) * 22 + random.between(0, 5)];
      fill(COLOURS[random.chance(0.3) ? 0 : random.below(COLOURS.length)].hex, x, y + 7, 10, 15);
      fill(['#f0c8a4', '#c68e62', '#7a4e32'][random.below(3)], x + 2, y, 6, 7);
    }
  });
  sign(SIGNS.title, '#14161c', (width, height) => {
    words(title.toUpperCase(), '#fff')(width, height);
    for (let square = 0; square < 12; square++) {
      const [column, row] = [square % 3, Math.floor(square / 3)];
      for (const x of [0, width - 66]) if ((column + row) % 2) fill('#fff', x + 22 * column, 22 * row, 22, 22);
    }
  });
}
