import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { RoomLifecycle } from '../../../shared/room/lifecycle.ts';

export const rotation = BUILT_IN_TRACKS.map(({ name }) => name);

/** A private room on `sprint`, joined by `ids` in order. Each member's name is their id, and the first owns it. */
export function lifecycleOf(ids: string[], { bots = 0, ...options } = {}) {
  const lifecycle = new RoomLifecycle({
    mode: 'server',
    quick: false,
    choice: { track: 'sprint', laps: 2, rules: 'classic', bots },
    tracks: BUILT_IN_TRACKS,
    rotation,
    ...options,
  });
  for (const id of ids) lifecycle.join(id, { name: id });
  return lifecycle;
}
