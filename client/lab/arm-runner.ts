import { createMotion } from '../../shared/engine/interpolation/motion.ts';
import { ARMS, type ArmName } from '../../shared/lab/arms.ts';
import type { MatchMeter } from '../../shared/lab/match-meter.ts';
import type { Pilot } from '../../shared/lab/pilot.ts';
import type { Scenario } from '../../shared/lab/scenario.ts';
import { addRate, type Tally } from '../../shared/lab/tally.ts';
import type { VirtualMatch, VirtualMatchOptions } from '../../shared/lab/virtual-match.ts';
import type { Driver, Impact } from '../../shared/racing/frame.ts';
import { meteredRace } from '../../shared/racing/lab/virtual-race.ts';
import type { RaceClient } from '../../shared/racing/race-client.ts';
import type { RaceEvent } from '../../shared/racing/rules/events.ts';
import type { RaceSetup } from '../../shared/racing/rules/setup.ts';
import { type Input, NEUTRAL_INPUT } from '../../shared/racing/sim/input.ts';
import { createPose, type Pose, readPose } from '../../shared/racing/sim/pose.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { FrameHistory, type Outlined } from './frame-history.ts';
import { OWN_SLOT } from './settings.ts';

/** The rest of the countdown is run unseen: the clocks need it, and a visitor doesn't. */
const SHOWN_COUNTDOWN_MS = 2000;

type RunnerOptions = Pick<VirtualMatchOptions, 'seed' | 'inputDelayMs' | 'host'>;

export interface PaneView extends Outlined {
  log: readonly RaceEvent[];
}

/** A race under one arm, seen from the screen of one player, whose car a visitor and a bot take turns to drive. */
export class ArmRunner {
  readonly #race: VirtualMatch<RaceClient>;
  readonly #meter: MatchMeter<RaceClient>;
  readonly #pilot: Pilot | null;
  readonly #history = new FrameHistory();
  /** The visitor's controls, or null while the bot drives. */
  #held: Input | null = null;
  #impacts: Impact[] = [];
  #drainedAtMs = 0;

  constructor(setup: RaceSetup, arm: ArmName, scenario: Scenario, options: RunnerOptions) {
    const drivers: (Driver | undefined)[] = [];
    drivers[OWN_SLOT] = (atMs) => this.#held ?? this.#pilot?.inputAt(atMs) ?? NEUTRAL_INPUT;
    const { race, meter } = meteredRace({ setup, arm: ARMS[arm], scenario, drivers, ...options });
    this.#race = race;
    this.#meter = meter;

    const own = race.screens[OWN_SLOT];
    const measure = race.onFrame;
    this.#pilot = own.pilot;
    race.onFrame = (screen, frame) => {
      measure(screen, frame);
      if (screen === own) this.#impacts.push(...frame.impacts);
    };
    race.time.runUntil(setup.startTick * TICK_MS - SHOWN_COUNTDOWN_MS);
    this.drain();
  }

  /** Whether the own car has finished or retired. */
  get isOver(): boolean {
    return this.#race.screens[OWN_SLOT].client.board.scores[OWN_SLOT].status !== 'racing';
  }

  /** Runs on with the visitor's controls held as `input`, or with the bot driving, and records the frame. */
  run(forMs: number, input: Input | null): void {
    const { time, screens } = this.#race;
    const { client, clock } = screens[OWN_SLOT];
    screens[OWN_SLOT].pilot = input === null ? this.#pilot : null;
    // The meter times a visitor's moves just as it does the pilot's.
    if (input !== null && input !== this.#held) this.#pilot?.onMove(clock.localMs(time.nowMs));
    this.#held = input;
    time.runUntil(time.nowMs + forMs);

    // The screen's own frames fall between the display's, and showing the nearest would judder.
    const frame = this.#race.look(OWN_SLOT);
    if (!frame) return;
    const { timeMs, raceTimeMs, rockets, drones } = frame;
    const skewsMs = this.#meter.skewsMs(client, time.nowMs);
    this.#history.add({
      atMs: time.nowMs,
      frame: {
        raceTimeMs,
        rockets,
        drones,
        cars: frame.cars.map((car) => ({ ...car })),
        impacts: [...this.#impacts, ...frame.impacts],
      },
      truthOf: (slot) => (slot === OWN_SLOT ? null : this.#truePose(slot, timeMs + skewsMs[slot])),
    });
    this.#impacts = [];
  }

  /** Null until the screen has something to show. */
  view(live: boolean): PaneView | null {
    const outlined = this.#history.show(live);
    return outlined && { ...outlined, log: this.#race.screens[OWN_SLOT].client.board.log };
  }

  /** What the own screen and its link have been through since the last call. */
  drain(): Tally {
    const { time, network, screens } = this.#race;
    // Every screen's meter must be emptied, or it would keep each frame of the race.
    const tally = screens.map((_, slot) => this.#meter.drain(slot))[OWN_SLOT];
    const traffic = network.traffic[OWN_SLOT];
    const elapsedS = (time.nowMs - this.#drainedAtMs) / 1000;
    addRate(tally, 'upBytesPerS', traffic.upBytes, elapsedS);
    addRate(tally, 'downBytesPerS', traffic.downBytes, elapsedS);
    Object.assign(traffic, { upBytes: 0, downBytes: 0 });
    this.#drainedAtMs = time.nowMs;
    return tally;
  }

  #truePose(slot: number, timeMs: number): Pose | null {
    const motion = createMotion();
    const state = this.#meter.truth.locate(slot, timeMs, motion);
    return state && { ...readPose(state, slot, createPose()), ...motion };
  }
}
