// Races under track limits, and drivers who leave the road on purpose.
import { BotDriver } from '../../shared/racing/bots/driver.ts';
import { driveMedalLaps } from '../../shared/racing/bots/medals.ts';
import { referenceLine } from '../../shared/racing/bots/reference-line.ts';
import { Race } from '../../shared/racing/rules/race.ts';
import { createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { layOut } from '../../shared/racing/track/layout.ts';

/** A rectangle with a chicane in its back straight, and the stretch of the lap that holds it. */
export const CHICANE = {
  source: {
    name: 'chicane',
    title: 'Chicane',
    points: layOut(10, [
      [250, 0, 30],
      [250, 150, 30],
      [20, 150, 20],
      [-5, 185, 20],
      [-250, 185, 30],
      [-250, 0, 30],
    ]),
  },
  stretch: { fromM: 560, toM: 700, depthM: 3.5 },
};

/** The track as a driver sees it who takes the run-off for road, up to `depthM` out and between two places. */
export function withRunOffAsRoad(track, { fromM = 0, toM = Infinity, depthM = 6 } = {}) {
  const inStretch = (node) => node * track.segmentM >= fromM && node * track.segmentM <= toM;
  const widen = (edgeM) => edgeM.map((metres, node) => metres + (inStretch(node) ? depthM : 0));
  const clear = (wallM) => wallM.map((metres, node) => metres + (inStretch(node) ? 1 : 0));
  const walls = { leftWallM: clear(track.leftWallM), rightWallM: clear(track.rightWallM) };
  return { ...track, ...walls, leftM: widen(track.leftM), rightM: widen(track.rightM) };
}

export function withLimits(setup) {
  return { ...setup, trackLimits: referenceLine(buildTrack(setup.track)) };
}

/** Runs a race to its end, with one driver for each slot. */
export function runRace(setup, drivers, race = new Race(setup)) {
  const poses = drivers.map(createPose);
  while (!race.board.ended) {
    for (const [slot, pose] of poses.entries()) readPose(race.state, slot, pose);
    race.advance(drivers.map((driver, slot) => driver.drive(poses, slot)));
  }
  return race;
}

/** One bot's race alone under track limits. It drives by `seenTrack`. */
export function soloRace(seenTrack, { skill = 1, laps = 1, keyboard = false } = {}) {
  const entrants = [{ name: 'Solo', colour: 0, bot: false }];
  const setup = withLimits({ heat: 1, track: seenTrack.source, laps, rules: 'classic', entrants, startTick: 1 });
  const { board } = runRace(setup, [new BotDriver(seenTrack, { seed: 1, skill, keyboard })]);
  return { ...board.results()[0], cuts: board.log.filter(({ type }) => type === 'cut') };
}

export function medalsAt(track) {
  const laps = driveMedalLaps({ track: track.source, trackLimits: referenceLine(track) });
  for (let step = laps.next(); ; step = laps.next()) if (step.done) return step.value;
}
