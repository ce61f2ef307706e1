// The lap that a driver races against, on the clock of the lap that they are driving.
import type { Frame } from '../../../shared/racing/frame.ts';
import type { GhostPlayer } from '../../../shared/racing/replay/ghost.ts';
import { raceDistanceM } from '../../../shared/racing/rules/places.ts';
import { isLapSpoiled } from '../../../shared/racing/rules/scoreboard.ts';
import { COLOURS, type Entrant } from '../../../shared/racing/rules/setup.ts';
import { createPose } from '../../../shared/racing/sim/pose.ts';
import type { HudProps } from '../hud/shown-race.ts';
import { runningLapMs } from '../hud/timing.ts';

export interface GhostCar {
  entrant: Entrant;
  player: GhostPlayer;
}

export const NO_GHOST: Entrant = { name: '', colour: COLOURS.findIndex(({ name }) => name === 'White'), bot: true };

const ABSENT = createPose();
const pose = createPose();

function lapTimeMs({ race, frame, focus }: HudProps): number | null {
  const score = race.board.scores[focus];
  return score.status === 'racing' ? runningLapMs(score, frame.raceTimeMs) : null;
}

/** The frame with one more car. */
export function withGhost(shown: HudProps, ghost: GhostCar | null): Frame {
  const timeMs = lapTimeMs(shown);
  const car = (timeMs !== null && ghost?.player.poseAt(timeMs, pose)) || ABSENT;
  return { ...shown.frame, cars: [...shown.frame.cars, car] };
}

/** How much later than the ghost the followed car has reached its place. Null unless it is on a valid lap. */
export function gapToGhostMs(shown: HudProps, ghost: GhostCar | null): number | null {
  const { race, frame, focus } = shown;
  const score = race.board.scores[focus];
  const timeMs = lapTimeMs(shown);
  if (!ghost || timeMs === null || isLapSpoiled(score)) return null;
  const distanceM =
    raceDistanceM(race.board, race.track, frame.cars[focus], focus) - score.lapsMs.length * race.track.lengthM;
  // A predicted car crosses the line, or is put back, before the server's event says so.
  return distanceM < 0 || distanceM > race.track.lengthM ? null : timeMs - ghost.player.timeAtMs(distanceM);
}
