// Runs in the page: cars placed by the test on a circuit, and ways to measure how they are drawn and heard.
import { RaceView } from '../../../client/render/race-view.ts';
import { RaceSound } from '../../../client/sound/race-sound.ts';
import { createGrid } from '../../../shared/racing/sim/placement.ts';
import { createPose, readPose } from '../../../shared/racing/sim/pose.ts';
import { buildTrack } from '../../../shared/racing/track/build.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { spotAt } from '../../../shared/racing/track/place.ts';

const FRAME_MS = 250;

export class TestScene {
  nowMs = 0;

  constructor({ circuit = 0, cars = 16, width = 480, height = 270, name = '' } = {}) {
    this.track = buildTrack(BUILT_IN_TRACKS[circuit]);
    const state = createGrid(this.track, cars, 0);
    const poses = Array.from({ length: cars }, (_, slot) => readPose(state, slot, createPose()));
    this.frame = { raceTimeMs: 0, cars: poses, rockets: [], drones: [], impacts: [] };
    this.entrants = poses.map((_, slot) => ({ name: name || `Driver ${slot + 1}`, colour: slot, bot: true }));
    this.canvas = document.body.appendChild(document.createElement('canvas'));
    this.canvas.style.cssText = `width:${width}px;height:${height}px`;
    this.open();
  }

  open() {
    this.view = new RaceView(this.canvas, this);
    Object.assign(this.view.options, { quality: 'low', reducedMotion: true });
  }

  /** Moves a car to a distance along the lap. */
  put(slot, distanceM, offsetM = 0) {
    const segment = Math.floor(distanceM / this.track.segmentM) % this.track.segments;
    return Object.assign(this.frame.cars[slot], spotAt(this.track, distanceM, offsetM), { segment });
  }

  /** Draws a frame from behind car 0, and returns its pixels as red, green, blue and alpha. */
  draw() {
    this.nowMs += FRAME_MS;
    this.view.draw(this.frame, 0, this.nowMs);
    const gl = this.canvas.getContext('webgl2');
    const pixels = new Uint8Array(4 * this.canvas.width * this.canvas.height);
    gl.readPixels(0, 0, this.canvas.width, this.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }
}

/** How far apart two images are, counted in pixels that have gone from black to white. */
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
