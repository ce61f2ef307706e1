import type { Track } from '../../track/track.ts';
import type { RaceEvent } from '../events.ts';
import { DronePath } from './drone.ts';
import { RocketPath } from './rocket.ts';

export interface Flight<Path> {
  /** Of the event that made it. */
  id: number;
  path: Path;
  /** The path's own end, unless an event has said that it hit something sooner. */
  endTick: number;
  exploded: boolean;
}

/** The rockets and drones that a race's events add up to. */
export class Arena {
  readonly rockets = new Map<number, Flight<RocketPath>>();
  readonly drones = new Map<number, Flight<DronePath>>();
  readonly #track: Track;

  constructor(track: Track) {
    this.#track = track;
  }

  apply(event: RaceEvent): void {
    const { id, tick } = event;
    if (event.type === 'rocket') this.rockets.set(id, flight(id, new RocketPath(this.#track, event, tick)));
    else if (event.type === 'drone') this.drones.set(id, flight(id, new DronePath(this.#track, event, tick)));
    else if (event.type === 'hit') explode((event.by === 'rocket' ? this.rockets : this.drones).get(event.cause), tick);
    else if (event.type === 'score') {
      explode(this.rockets.get(event.rocket), tick);
      explode(this.drones.get(event.drone), tick);
    }
  }

  /** Drops those that ended before `tick`. */
  forget(tick: number): void {
    for (const flights of [this.rockets, this.drones]) {
      for (const { id, endTick } of flights.values()) if (endTick < tick) flights.delete(id);
    }
  }
}

export function flight<Path extends { endTick: number }>(id: number, path: Path): Flight<Path> {
  return { id, path, endTick: path.endTick, exploded: false };
}

function explode(target: Flight<unknown> | undefined, tick: number): void {
  if (!target) return;
  target.endTick = tick;
  target.exploded = true;
}
