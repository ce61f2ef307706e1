export const START_LIGHTS = 5;

/** One more light comes on in each of the last five seconds, and all go out at the start. */
export function lightsOn(raceTimeMs: number): number {
  return raceTimeMs >= 0 ? 0 : Math.max(START_LIGHTS + 1 + Math.floor(raceTimeMs / 1000), 0);
}
