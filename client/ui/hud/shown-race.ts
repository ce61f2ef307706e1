import type { Frame } from '../../../shared/racing/frame.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';

/** All that the HUD's parts need of a race, be it live, replayed or simulated. */
type ShownRace = Pick<RaceClient, 'setup' | 'track' | 'board'>;

export interface HudProps {
  race: ShownRace;
  frame: Frame;
  /** The slot of the car that the camera follows. */
  focus: number;
}

/** How often to render the parts. Figures that change faster can't be read, so the frames between skip the HUD. */
export const HUD_INTERVAL_MS = 50;
