// Racing as a `Game`: what the engine needs to run a race.
import type { Frame } from '../engine/game.ts';
import type { MatchGame } from '../engine/topologies/topology.ts';
import { ArcadeView } from './arcade-view.ts';
import { botPlayer } from './bot-player.ts';
import { decodeRaceEvent, encodeRaceEvent } from './event-codec.ts';
import { racePeerRules } from './peer/peer-rules.ts';
import { RaceRules } from './race-rules.ts';
import type { RaceEvent } from './rules/events.ts';
import { Race } from './rules/race.ts';
import type { RaceSetup } from './rules/setup.ts';
import { RACING_TOLERANCE_M } from './sim/car.ts';
import { INPUT_LAYOUT, markMissing } from './sim/input.ts';
import { createGrid } from './sim/placement.ts';
import { createPose, readPose } from './sim/pose.ts';
import { CAR_FIELDS } from './sim/state.ts';
import { advanceTick, type SimObserver } from './sim/step.ts';
import { TICKS_PER_S } from './sim/time.ts';
import type { OnTouch } from './touches.ts';
import { buildTrack } from './track/build.ts';
import type { Track } from './track/track.ts';

/** The lab's bots are closely matched, so that the field stays together and cars meet. */
const LAB_SKILL = { least: 0.7, most: 0.95 };

export interface RaceGame extends MatchGame<RaceEvent> {
  readonly track: Track;
}

/** One race. `onTouch` is told of every touch that this machine simulates, and again each time it replays that tick. */
export function raceGame(setup: RaceSetup, onTouch?: OnTouch): RaceGame {
  const track = buildTrack(setup.track);
  const cars = setup.entrants.length;
  const received = new Int32Array(cars);
  let steppedTick = 0;
  const observer: SimObserver | undefined = onTouch && { touched: (...touch) => onTouch(steppedTick, ...touch) };

  return {
    name: 'racing',
    track,
    tickHz: TICKS_PER_S,
    input: INPUT_LAYOUT,
    bodies: setup.entrants.map((_, slot) => ({ owner: slot, fields: CAR_FIELDS })),
    toleranceM: RACING_TOLERANCE_M,
    createState: () => createGrid(track, cars, setup.startTick),
    step(state, inputs, tick, inputAges) {
      steppedTick = tick;
      advanceTick(state, track, markMissing(inputs, inputAges, received), observer);
    },
    createBot: (slot, random) => screenBot(setup, track, slot, random),
    rules: {
      create: (seed) => new RaceRules(new Race(setup), seed),
      encodeEvent: encodeRaceEvent,
      decodeEvent: (bytes, id) => decodeRaceEvent({ setup, track }, bytes, id),
    },
    peerRules: racePeerRules({ setup, track }, onTouch),
  };
}

/** Every other slot drives with on/off keys, since smooth bots flatter prediction. */
function screenBot(setup: RaceSetup, track: Track, slot: number, random: () => number) {
  const seed = Math.floor(random() * 0x1_0000_0000);
  const skill = LAB_SKILL.least + (LAB_SKILL.most - LAB_SKILL.least) * random();
  const drive = botPlayer(setup, { seed, skill, keyboard: slot % 2 === 1 });
  const cars = setup.entrants.map(createPose);
  const arcade = setup.rules === 'arcade' ? new ArcadeView(track, null) : null;
  return ({ timeMs, state, events }: Frame<RaceEvent>) => {
    for (const [car, pose] of cars.entries()) readPose(state, car, pose);
    arcade?.follow(events, timeMs);
    return drive(timeMs, cars, slot, arcade?.drones(timeMs) ?? []);
  };
}
