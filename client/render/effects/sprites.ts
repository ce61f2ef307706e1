import { Batch, square } from '../batch.ts';
import { BLENDED, type Stage } from '../stage.ts';

const CAPACITY = 900;

const SHADERS = {
  vertexShader: `
    attribute vec4 centre, streak, tint;
    varying vec4 vTint;
    varying vec2 vCorner;
    void main() {
      vec3 head = mat3(viewMatrix) * (centre.xyz - cameraPosition);
      vec3 tail = head + mat3(viewMatrix) * streak.xyz;
      vec2 along = tail.xy / max(-tail.z, 0.1) - head.xy / max(-head.z, 0.1);
      along = dot(along, along) > 1e-10 ? normalize(along) : vec2(1.0, 0.0);
      vec3 corner = position.x > 0.0 ? tail : head;
      corner.xy += (along * position.x + vec2(-along.y, along.x) * position.y) * centre.w;
      // What is about to fill the screen fades, and then costs nothing.
      float clear = clamp(-head.z / (centre.w + 0.6) - 1.6, 0.0, 1.0);
      vTint = vec4(tint.rgb, streak.w) * tint.a * clear;
      vCorner = position.xy;
      gl_Position = clear > 0.0 ? projectionMatrix * vec4(corner, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
    }`,
  fragmentShader: `
    varying vec4 vTint;
    varying vec2 vCorner;
    void main() {
      float density = max(1.0 - dot(vCorner, vCorner), 0.0);
      gl_FragColor = min(vTint * density * density, 1.0);
    }`,
};

/** Soft blobs and streaks that face the camera: every glow, flame, spark and puff, in one draw call. */
export class Sprites {
  readonly #batch: Batch;

  constructor(stage: Stage) {
    this.#batch = new Batch(stage, {
      pass: 'sprites',
      geometry: square(),
      material: stage.material({ ...BLENDED, ...SHADERS }),
      attributes: ['centre', 'streak', 'tint'],
      capacity: CAPACITY,
    });
  }

  /** Begins a sprite. `glow`, `puff` or `streak` ends it. */
  at(x: number, y: number, z: number, radiusM: number): this {
    this.#batch.put(x, y, z, radiusM);
    return this;
  }

  /** Light, which brightens what is behind it. A strength above 1 gives it a solid core. */
  glow(colour: number, strength: number): void {
    this.streak(0, 0, 0, colour, strength);
  }

  /** Matter, which hides what is behind it. */
  puff(colour: number, opacity: number): void {
    this.#batch.put(0, 0, 0, 1).putColour(colour, opacity);
  }

  /** Light that is drawn out by the given vector. It hides a little, so that it keeps its colour against the sky. */
  streak(x: number, y: number, z: number, colour: number, strength: number): void {
    this.#batch.put(x, y, z, 0.4).putColour(colour, strength);
  }

  show(): void {
    this.#batch.show();
  }
}
