import { racingLine } from '../../shared/racing/bots/racing-line.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import { createSurface, surfaceAt } from '../../shared/racing/track/surface.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { Batch, square } from './batch.ts';
import { mixColours } from './colour.ts';
import { ramp } from './easing.ts';
import { speedOf } from './handling.ts';
import { BLENDED, type Stage } from './stage.ts';

const GO = 0x2fe07a;
const LIFT = 0xffd21f;
const BRAKE = 0xff2a20;

const ARROWS = 64;
const ARROW_EVERY_M = 4;
/** A driver acts on a colour this much later, so each arrow shows the speed that is right that far on. */
const REACTION_S = 0.3;

/** Green where the line is faster than the car is now, yellow where it is about as fast, and red where it is slower. */
export function adviceColour(speedMps: number, lineMps: number): number {
  const ratio = speedMps / lineMps;
  return ratio < 1 ? mixColours(GO, LIFT, ramp(ratio, 0.93, 1)) : mixColours(LIFT, BRAKE, ramp(ratio, 1, 1.08));
}

const SHADERS = {
  vertexShader: `
    attribute vec4 ends, tint, ground;
    varying vec4 vTint;
    varying vec2 vCorner;
    void main() {
      vTint = vec4(tint.rgb, 1.0) * tint.a;
      vCorner = position.xy;
      gl_Position = projectStroke(ends, ground.xyz, 0.5);
    }`,
  fragmentShader: `
    varying vec4 vTint;
    varying vec2 vCorner;
    void main() {
      vec2 inside = vec2(0.66 - abs(vCorner.x + 0.6 * abs(vCorner.y) - 0.3), 0.9 - abs(vCorner.y));
      vec2 cover = clamp(inside / fwidth(vCorner) + 0.5, 0.0, 1.0);
      gl_FragColor = vTint * cover.x * cover.y;
    }`,
};

/** Arrows along the racing line ahead of a car, coloured by whether its present speed will do there. */
export class LineAid {
  readonly #track: Track;
  readonly #line: ReturnType<typeof racingLine>;
  readonly #batch: Batch;
  readonly #surface = createSurface();

  constructor(stage: Stage, track: Track) {
    this.#track = track;
    this.#line = racingLine(track);
    const material = stage.material({ ...BLENDED, ...SHADERS });
    const attributes = ['ends', 'tint', 'ground'];
    this.#batch = new Batch(stage, { pass: 'decals', geometry: square(), material, attributes, capacity: ARROWS });
  }

  /** Null hides it. */
  draw(pose: Pose | null): void {
    if (pose) this.#list(pose);
    this.#batch.show();
  }

  #list(pose: Pose): void {
    const { segments, segmentM } = this.#track;
    const { x, y, speedMps: lineMps } = this.#line;
    const stride = Math.max(Math.round(ARROW_EVERY_M / segmentM), 1);
    const speedMps = speedOf(pose);
    const reactionNodes = Math.round((speedMps * REACTION_S) / segmentM);
    const arrowsALap = Math.floor(segments / stride);
    for (let arrow = 0; arrow < ARROWS; arrow++) {
      const from = ((Math.floor(pose.segment / stride) + arrow) % arrowsALap) * stride;
      const to = (from + stride) % segments;
      const safeMps = Math.min(lineMps[from], lineMps[(from + reactionNodes) % segments]);
      const awayM = Math.hypot(x[from] - pose.x, y[from] - pose.y);
      const opacity = 0.8 * ramp(awayM, 2, 10) * ramp(arrow, ARROWS, 0.6 * ARROWS);
      this.#batch.put(x[from], y[from], x[to], y[to]).putColour(adviceColour(speedMps, safeMps), opacity);
      this.#batch.putSurface(surfaceAt(this.#track, x[to], y[to], to, this.#surface));
    }
  }
}
