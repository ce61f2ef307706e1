import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from 'three';
import { Random } from '../../shared/math/random.ts';
import { lerp } from '../../shared/math/scalar.ts';

const SIZE = 256;

/** Smooth noise from 0 to 1, which repeats with period 1 in both directions and has `cells` bumps across. */
export function valueNoise(random: Random, cells: number): (x: number, y: number) => number {
  const values = Float32Array.from({ length: cells * cells }, () => random.next());
  const at = (column: number, row: number) => values[(row % cells) * cells + (column % cells)];
  const ease = (share: number) => share * share * (3 - 2 * share);
  return (x, y) => {
    const u = (x - Math.floor(x)) * cells;
    const v = (y - Math.floor(y)) * cells;
    const column = Math.floor(u);
    const row = Math.floor(v);
    const across = ease(u - column);
    const near = lerp(at(column, row), at(column + 1, row), across);
    return lerp(near, lerp(at(column, row + 1), at(column + 1, row + 1), across), ease(v - row));
  };
}

/** One tile for every surface, so that a pixel needs one look-up: grain in red, blotches in green, clouds in blue. */
export function createNoiseTexture(): DataTexture {
  const random = new Random(1);
  const octaves = [4, 8, 16, 32, 64].map((cells) => valueNoise(random, cells));
  const texels = new Uint8Array(SIZE * SIZE * 4);
  for (let texel = 0; texel < SIZE * SIZE; texel++) {
    const [a, b, c, d, e] = octaves.map((noise) => noise((texel % SIZE) / SIZE, Math.floor(texel / SIZE) / SIZE));
    texels[texel * 4] = 255 * (0.7 * random.next() + 0.3 * e);
    texels[texel * 4 + 1] = 255 * (0.3 * a + 0.25 * b + 0.25 * c + 0.2 * d);
    texels[texel * 4 + 2] = 255 * (0.42 * a + 0.29 * b + 0.16 * c + 0.08 * d + 0.05 * e);
  }
  const texture = new DataTexture(texels, SIZE, SIZE);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
