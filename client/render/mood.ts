/** A circuit's light and landscape. Colours are 0xRRGGBB, as displayed. */
export interface Mood {
  zenith: number;
  horizon: number;
  cloud: number;
  /** From 0 (none) to 1 (overcast). */
  cloudCover: number;
  sunlight: number;
  /** What lights the shade. */
  skylight: number;
  sunBearingRad: number;
  sunHeightRad: number;
  /** At this distance haze has taken about two thirds of a thing's colour. */
  hazeM: number;
  ground: readonly [number, number];
  gravel: number;
  mountain: number;
  peak: number;
  /** The tallest ridge's height over its distance. */
  mountainSlope: number;
  plants: readonly Plant[];
  foliage: readonly number[];
  plantsPerKm: number;
  kerb: number;
}

export type Plant = 'broadleaf' | 'conifer' | 'palm' | 'rock';

const SUMMER: Mood = {
  zenith: 0x1f66d0,
  horizon: 0xc4e0f5,
  cloud: 0xffffff,
  cloudCover: 0.5,
  sunlight: 0x8c8066,
  skylight: 0x9aa5ba,
  sunBearingRad: 2.2,
  sunHeightRad: 0.8,
  hazeM: 1500,
  ground: [0x437f2c, 0x6ea43a],
  gravel: 0xcdbb92,
  mountain: 0x3f7562,
  peak: 0x6f9478,
  mountainSlope: 0.085,
  plants: ['broadleaf', 'broadleaf', 'conifer'],
  foliage: [0x2f7430, 0x4b9133, 0x6ba63a, 0x28653a],
  plantsPerKm: 520,
  kerb: 0xdc2328,
};

const DESERT_SUNSET: Mood = {
  zenith: 0x2c3a86,
  horizon: 0xffb678,
  cloud: 0xff9c8c,
  cloudCover: 0.42,
  sunlight: 0xe8995a,
  skylight: 0x9a8ca8,
  sunBearingRad: 0.45,
  sunHeightRad: 0.2,
  hazeM: 1700,
  ground: [0xc08a54, 0xe2b274],
  gravel: 0xa8664a,
  mountain: 0x7a3f52,
  peak: 0xb4604c,
  mountainSlope: 0.1,
  plants: ['palm', 'palm', 'rock'],
  foliage: [0x4d7d36, 0x6b8f3a, 0x3d6e3c],
  plantsPerKm: 170,
  kerb: 0x1e63d8,
};

const ALPINE_AUTUMN: Mood = {
  zenith: 0x3f74b4,
  horizon: 0xdfe2e2,
  cloud: 0xfff4e4,
  cloudCover: 0.62,
  sunlight: 0xa88a5c,
  skylight: 0x98a0b4,
  sunBearingRad: -2.1,
  sunHeightRad: 0.48,
  hazeM: 1100,
  ground: [0x587a34, 0x93a044],
  gravel: 0xb4b0a6,
  mountain: 0x44586e,
  peak: 0xffffff,
  mountainSlope: 0.23,
  plants: ['conifer', 'conifer', 'broadleaf'],
  foliage: [0xd9822b, 0xe0b030, 0xb8482a, 0x8f9a35],
  plantsPerKm: 620,
  kerb: 0xdc2328,
};

const HIGHLAND_MORNING: Mood = {
  ...ALPINE_AUTUMN,
  zenith: 0x2a68c0,
  horizon: 0xd2e2ee,
  sunBearingRad: -0.9,
  sunHeightRad: 0.6,
  hazeM: 1400,
  ground: [0x3f7236, 0x7ea048],
  plants: ['conifer', 'conifer', 'conifer', 'broadleaf'],
  foliage: [0x5c9a3a, 0x86ac40],
  plantsPerKm: 520,
};

const PRAIRIE_NOON: Mood = {
  ...SUMMER,
  cloudCover: 0.3,
  sunBearingRad: -1.2,
  sunHeightRad: 1,
  ground: [0x7d8f3c, 0xb5b258],
  mountain: 0x7c7a66,
  peak: 0xa89c7c,
  mountainSlope: 0.06,
  plants: ['broadleaf'],
  plantsPerKm: 200,
  kerb: 0xf0b400,
};

const SPRING_BLOSSOM: Mood = {
  ...SUMMER,
  horizon: 0xe6e2f2,
  sunBearingRad: 3.6,
  sunHeightRad: 0.65,
  mountain: 0x4c6a86,
  peak: 0xe8eef6,
  mountainSlope: 0.14,
  foliage: [0xf2b3c8, 0xf7d6e0, 0x6ba63a, 0x4b9133],
  kerb: 0x1e63d8,
};

/** A host's circuit gets one of these, by its name. */
const MOODS = [SUMMER, DESERT_SUNSET, ALPINE_AUTUMN];
const BUILT_IN = new Map([
  ['sprint', SUMMER],
  ['speedway', DESERT_SUNSET],
  ['switchback', ALPINE_AUTUMN],
  ['highlands', HIGHLAND_MORNING],
  ['bowl', PRAIRIE_NOON],
  ['flyover', SPRING_BLOSSOM],
]);

/** The same for every player, and at every race on that circuit. */
export function seedOf(trackName: string): number {
  return [...trackName].reduce((seed, letter) => (Math.imul(seed, 31) + letter.charCodeAt(0)) >>> 0, 0);
}

export function moodOf(trackName: string): Mood {
  return BUILT_IN.get(trackName) ?? MOODS[seedOf(trackName) % MOODS.length];
}
