import { Smoother } from '../net/smoother.ts';
import type { Drone, Impact, Rocket } from './frame.ts';
import { Arena, type Flight, flight } from './rules/arcade/arena.ts';
import { launchFrom, ROCKET_MPS, ROCKET_RELOAD_TICKS, RocketPath } from './rules/arcade/rocket.ts';
import type { RaceEvent } from './rules/events.ts';
import { RACING_TOLERANCE_M } from './sim/car.ts';
import type { Pose } from './sim/pose.ts';
import type { SimState } from './sim/state.ts';
import { TICK_MS, TICKS_PER_S } from './sim/time.ts';
import type { Track } from './track/track.ts';

/** What ended longer ago than this is neither drawn nor kept. */
const MEMORY_TICKS = 2 * TICKS_PER_S;
/** The strength of a blast that hit nothing. */
const FIZZLE = 0.3;
/** Under its own speed, so that a corrected rocket never flies backwards. */
const ROCKET_SLIDE_MPS = 0.8 * ROCKET_MPS;

interface ShownRocket {
  key: number;
  flight: Flight<RocketPath>;
  confirmed: boolean;
  /** When it is expected to strike a drone. */
  strikeTick: number | null;
  blasted: boolean;
  smoother: Smoother;
}

const placeOf = (path: RocketPath, tick: number) => ({
  x: path.x(tick),
  y: path.y(tick),
  headingRad: path.launch.headingRad,
  segment: path.launch.segment,
});

/** A client's rockets and drones: those that the server announced, the driver's predicted shots, and expected hits. */
export class ArcadeView {
  readonly #track: Track;
  readonly #slot: number | null;
  readonly #arena: Arena;
  #rockets: ShownRocket[] = [];
  /** By drone, the tick at which it is expected to be shot down. Null when that must be worked out again. */
  #strikes: Map<number, number> | null = null;
  #carHits: { slot: number; tick: number }[] = [];
  #appliedEvents = 0;
  #nextKey = 0;
  #drawnTick = 0;
  #drawnAtMs = 0;

  constructor(track: Track, slot: number | null) {
    this.#track = track;
    this.#slot = slot;
    this.#arena = new Arena(track);
  }

  /** Shows the driver's own shot, from the predicted state, before the server has heard of it. */
  launch(state: SimState, slot: number, shot: number, tick: number): void {
    this.#show(flight(-1, new RocketPath(this.#track, launchFrom(state, slot, shot), tick)), false);
  }

  /** Applies the new events, and drops what ended well before `timeMs`. */
  follow(events: readonly RaceEvent[], timeMs: number): void {
    while (this.#appliedEvents < events.length) this.#apply(events[this.#appliedEvents++]);
    this.#forget(timeMs / TICK_MS);
  }

  #apply(event: RaceEvent): void {
    this.#arena.apply(event);
    this.#strikes = null;
    if (event.type === 'hit') {
      this.#carHits.push(event);
      const cause = this.#rockets.find(({ flight }) => event.by === 'rocket' && flight.id === event.cause);
      if (cause) cause.blasted = true;
    }
    const real = event.type === 'rocket' && this.#arena.rockets.get(event.id);
    if (real) this.#confirm(real);
  }

  /** The server's rocket takes over from the one that the driver has already seen, if there is one. */
  #confirm(real: Flight<RocketPath>): void {
    const { slot, shot } = real.path.launch;
    const predicted = this.#rockets.find(({ confirmed, flight }) => !confirmed && flight.path.launch.shot === shot);
    if (!predicted || slot !== this.#slot) {
      this.#show(real, true);
      return;
    }
    const tick = this.#drawnTick;
    predicted.smoother.absorb(placeOf(predicted.flight.path, tick), placeOf(real.path, tick), this.#drawnAtMs);
    predicted.flight = real;
    predicted.confirmed = true;
  }

  /** Drops what ended long ago, and any predicted shot that the server should have confirmed by `tick`. */
  #forget(tick: number): void {
    const count = this.#rockets.length;
    this.#arena.forget(tick - MEMORY_TICKS);
    this.#carHits = this.#carHits.filter((hit) => hit.tick > tick - MEMORY_TICKS);
    this.#rockets = this.#rockets.filter(({ confirmed, flight }) =>
      confirmed ? flight.endTick >= tick - MEMORY_TICKS : flight.path.startTick + 2 * ROCKET_RELOAD_TICKS >= tick,
    );
    if (this.#rockets.length < count) this.#strikes = null;
  }

  drones(timeMs: number): Drone[] {
    const tick = timeMs / TICK_MS;
    const strikes = this.#workOutStrikes();
    return [...this.#arena.drones.values()]
      .filter(({ id, path, endTick }) => tick >= path.startTick && tick < (strikes.get(id) ?? endTick))
      .map(({ id, path }) => ({ key: id, segment: path.segment, ...path.at(tick) }));
  }

  /** The rockets in flight. Blasts that have not been shown yet are added to `impacts`. */
  rockets(timeMs: number, nowMs: number, cars: readonly Pose[], impacts: Impact[]): Rocket[] {
    const tick = timeMs / TICK_MS;
    this.#drawnTick = tick;
    this.#drawnAtMs = nowMs;
    this.#workOutStrikes();
    const blast = (slot: number, { x, y, segment }: Pick<Pose, 'x' | 'y' | 'segment'>, strength: number) =>
      impacts.push({ kind: 'blast', slot, other: -1, x, y, strength, segment });
    for (const hit of this.#carHits) if (hit.tick <= tick) blast(hit.slot, cars[hit.slot], 1);
    this.#carHits = this.#carHits.filter((hit) => hit.tick > tick);

    const flying: Rocket[] = [];
    for (const rocket of this.#rockets) {
      const { path, endTick, exploded } = rocket.flight;
      const lastTick = rocket.strikeTick ?? endTick;
      // A rocket leaves at the end of the tick in which it was fired, and is shown from the start of it.
      if (tick < path.startTick - 1 || rocket.blasted) continue;
      if (tick < lastTick) {
        const place = placeOf(path, Math.max(tick, path.startTick));
        rocket.smoother.apply(place, nowMs);
        flying.push({ key: rocket.key, slot: path.launch.slot, ...place });
      } else {
        rocket.blasted = true;
        blast(-1, placeOf(path, lastTick), exploded || rocket.strikeTick !== null ? 1 : FIZZLE);
      }
    }
    return flying;
  }

  #show(shown: Flight<RocketPath>, confirmed: boolean): void {
    const key = this.#nextKey++;
    this.#rockets.push({
      key,
      flight: shown,
      confirmed,
      strikeTick: null,
      blasted: false,
      smoother: new Smoother(RACING_TOLERANCE_M, ROCKET_SLIDE_MPS),
    });
    this.#strikes = null;
  }

  /** Pairs rockets with drones in the order in which they meet, as the server will. */
  #workOutStrikes(): Map<number, number> {
    if (this.#strikes) return this.#strikes;
    const crossings = [];
    for (const rocket of this.#rockets) {
      rocket.strikeTick = null;
      if (rocket.flight.exploded) continue;
      for (const drone of this.#arena.drones.values()) {
        const tick = drone.exploded ? null : drone.path.struckAt(rocket.flight.path);
        if (tick !== null) crossings.push({ rocket, drone, tick });
      }
    }
    const strikes = new Map<number, number>();
    for (const { rocket, drone, tick } of crossings.sort((a, b) => a.tick - b.tick)) {
      if (rocket.strikeTick !== null || strikes.has(drone.id)) continue;
      rocket.strikeTick = tick;
      strikes.set(drone.id, tick);
    }
    this.#strikes = strikes;
    return strikes;
  }
}
