// A packet can be well formed and still not belong to this race. What passes here is safe to index by.
import type { Snapshot } from '../protocol/snapshot.ts';
import type { EventPayload } from '../racing/rules/events.ts';
import type { RaceSetup } from '../racing/rules/setup.ts';
import { SEGMENT, STRIDE } from '../racing/sim/state.ts';
import type { Track } from '../racing/track/track.ts';

interface ServerContext {
  setup: RaceSetup;
  track: Track;
}

export function snapshotFits({ setup, track }: ServerContext, { cars, coming }: Snapshot): boolean {
  return (
    coming.length === setup.entrants.length && coming.every((_, slot) => cars[slot * STRIDE + SEGMENT] < track.segments)
  );
}

export function eventFits({ setup, track }: ServerContext, event: EventPayload): boolean {
  if ('slot' in event && event.slot >= setup.entrants.length) return false;
  if (event.type === 'rocket') return event.segment < track.segments;
  if (event.type === 'drone') return event.periodTicks > 0 && event.distanceM >= 0 && event.distanceM < track.lengthM;
  return true;
}
