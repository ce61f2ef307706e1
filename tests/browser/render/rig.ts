// Runs in the page: a field of bots on a circuit, with a view and a sound to point at them.
import { RaceView } from '../../../client/render/race-view.ts';
import { RaceSound } from '../../../client/sound/race-sound.ts';
import { BotDriver } from '../../../shared/racing/bots/driver.ts';
import { createGrid } from '../../../shared/racing/sim/placement.ts';
import { createPose, readPose } from '../../../shared/racing/sim/pose.ts';
import { advanceTick } from '../../../shared/racing/sim/step.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import { buildTrack } from '../../../shared/racing/track/build.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { spotAt } from '../../../shared/racing/track/place.ts';

export class Rig {
  nowMs = 0;

  constructor({
    circuit = 0,
    source = BUILT_IN_TRACKS[circuit],
    cars = 16,
    width = 480,
    height = 270,
    name = '',
  } = {}) {
    this.track = buildTrack(source);
    this.state = createGrid(this.track, cars, 0);
    const poses = Array.from({ length: cars }, (_, slot) => readPose(this.state, slot, createPose()));
    this.frame = { raceTimeMs: 0, cars: poses, rockets: [], drones: [], impacts: [] };
    this.bots = poses.map((_, seed) => new BotDriver(this.track, { seed, skill: 0.9 }));
    this.entrants = poses.map((_, slot) => ({ name: name || `Driver ${slot + 1}`, colour: slot, bot: true }));
    this.canvas = document.body.appendChild(document.createElement('canvas'));
    this.canvas.style.cssText = `width:${width}px;height:${height}px`;
    this.open();
  }

  open() {
    this.view = new RaceView(this.canvas, this);
    Object.assign(this.view.options, { quality: 'low', reducedMotion: true });
  }

  race(ticks) {
    const { cars } = this.frame;
    for (let tick = 0; tick < ticks; tick++) {
      const inputs = this.bots.map((bot, slot) => bot.drive(cars, slot));
      advanceTick(this.state, this.track, inputs);
      for (const [slot, pose] of cars.entries()) readPose(this.state, slot, pose);
      this.frame.raceTimeMs += TICK_MS;
    }
  }

  /** Moves a car to a distance along the lap. */
  put(slot, distanceM, offsetM = 0) {
    const segment = Math.floor(distanceM / this.track.segmentM) % this.track.segments;
    return Object.assign(this.frame.cars[slot], spotAt(this.track, distanceM, offsetM), { segment });
  }

  /** Draws a frame, and returns its pixels as red, green, blue and alpha. */
  draw(focusSlot = 0, frameMs = 250) {
    this.nowMs += frameMs;
    this.view.draw(this.frame, focusSlot, this.nowMs);
    const gl = this.canvas.getContext('webgl2');
    const pixels = new Uint8Array(4 * this.canvas.width * this.canvas.height);
    gl.readPixels(0, 0, this.canvas.width, this.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }
}

/** How far apart two pictures are, counted in pixels that have gone from black to white. */
export const difference = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / (3 * 255);

const SAMPLE_HZ = 16_000;

/** Plays a scene that `direct` changes 20 times a second, and measures its last quarter of a second. */
export async function listen(direct, lengthS = 0.6) {
  const context = new OfflineAudioContext(2, lengthS * SAMPLE_HZ, SAMPLE_HZ);
  const sound = new RaceSound(() => context);
  const cars = [{ ...createPose(), flags: 0 }, createPose()];
  const frame = { raceTimeMs: 0, cars, rockets: [], drones: [], impacts: [] };
  sound.resume();
  for (let step = 0; step < lengthS * 20 - 1; step++) {
    context.suspend(step / 20).then(() => {
      frame.raceTimeMs = 10_000 + 50 * step;
      if (direct(frame, step, sound) !== 'no frame') sound.update(frame, 0);
      return context.resume();
    });
  }
  const recording = await context.startRendering();
  const [left, right] = [0, 1].map((channel) => recording.getChannelData(channel).slice(-SAMPLE_HZ / 4));
  const level = (samples) => Math.sqrt(samples.reduce((sum, value) => sum + value * value, 0) / samples.length);
  const crossings = left.filter((value, at) => value > 0 && left[at - 1] <= 0).length;
  return { left: level(left), right: level(right), peak: Math.max(...left.map(Math.abs)), pitchHz: 4 * crossings };
}
