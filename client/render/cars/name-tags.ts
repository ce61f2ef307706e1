import { LinearFilter, type PerspectiveCamera, type Texture, Vector2, Vector3 } from 'three';
import { lerp } from '../../../shared/math/scalar.ts';
import type { Entrant } from '../../../shared/racing/rules/setup.ts';
import type { Pose } from '../../../shared/racing/sim/pose.ts';
import type { Surface } from '../../../shared/racing/track/surface.ts';
import { Batch, square } from '../batch.ts';
import { cssOf, paintOf } from '../colour.ts';
import { ease, ramp } from '../easing.ts';
import { isGone } from '../handling.ts';
import { BLENDED, type Stage } from '../stage.ts';

/** One row of the picture for each name. */
const ROW = { width: 320, height: 48 };
const TAG_Z = 1.7;
const NEAREST_M = 6;
const FURTHEST_M = 90;
/** A tag's height on the screen, in CSS pixels. */
const NEAR_PX = 24;
const FAR_PX = 18;
const FADE_S = 0.12;

const SHADERS = {
  vertexShader: `
    uniform vec2 viewport;
    attribute vec4 box, source;
    varying vec3 vTag;
    void main() {
      vec2 corner = position.xy * 0.5 + 0.5;
      vTag = vec3(corner.x * source.x, source.y + (1.0 - corner.y) * source.z, source.w);
      gl_Position = vec4((box.xy + vec2(corner.x - 0.5, corner.y) * box.zw) * 2.0 / viewport, 0.0, 1.0);
    }`,
  fragmentShader: `
    uniform sampler2D picture;
    varying vec3 vTag;
    void main() { gl_FragColor = texture2D(picture, vTag.xy) * vTag.z; }`,
};

/** Names are painted as text, never parsed. Returns the tag's width. */
function paintTag(pen: CanvasRenderingContext2D, entrant: Entrant, top: number): number {
  pen.font = 'bold 28px system-ui, sans-serif';
  const textWidth = Math.min(pen.measureText(entrant.name).width, ROW.width - 36);
  const width = textWidth + 32;
  pen.save();
  pen.translate(0, top);
  // Stacked accents must not run into the next driver's row.
  pen.clip(new Path2D(`M2 2H${width - 2}V38H${width / 2 + 7}l-7 8-7-8H2z`));
  pen.fillStyle = 'rgb(11 13 18 / 0.74)';
  pen.fillRect(0, 0, width, ROW.height);
  pen.fillStyle = cssOf(paintOf(entrant));
  pen.fillRect(0, 0, 11, ROW.height);
  pen.fillStyle = '#fff';
  pen.fillText(entrant.name, 19, 30, textWidth);
  pen.restore();
  return width;
}

/** The rivals' names over their cars. Where two would overlap, the further one gives way. */
export class NameTags {
  readonly #batch: Batch;
  readonly #viewport: Vector2;
  readonly #picture: Texture;
  #pen: CanvasRenderingContext2D | undefined;
  readonly #point = new Vector3();
  /** Kept in order of distance. Places are in CSS pixels from the middle of the canvas. */
  readonly #tags;

  constructor(stage: Stage, entrants: readonly Entrant[]) {
    this.#viewport = stage.uniforms.viewport.value;
    this.#tags = entrants.map((_, slot) => ({
      slot,
      rowWidth: 0,
      awayM: 0,
      foot: new Vector2(),
      size: new Vector2(),
      wanted: false,
      opacity: 0,
    }));
    const picture = stage.picture(ROW.width, ROW.height * entrants.length, (pen) => {
      this.#pen = pen;
    });
    this.#picture = picture;
    this.paint(entrants);
    picture.minFilter = LinearFilter;
    const material = stage.material({ ...BLENDED, ...SHADERS, depthTest: false }, picture);
    const attributes = ['box', 'source'];
    this.#batch = new Batch(stage, {
      pass: 'overlay',
      geometry: square(),
      material,
      attributes,
      capacity: entrants.length,
    });
  }

  paint(entrants: readonly Entrant[]): void {
    const pen = this.#pen;
    if (!pen) return;
    pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
    for (const tag of this.#tags) tag.rowWidth = paintTag(pen, entrants[tag.slot], ROW.height * tag.slot);
    this.#picture.needsUpdate = true;
  }

  hide(): void {
    this.#batch.show();
  }

  draw(
    cars: readonly Pose[],
    surfaces: readonly Surface[],
    focusSlot: number,
    lens: PerspectiveCamera,
    elapsedS: number,
  ): void {
    const tags = this.#tags;
    for (const tag of tags) {
      const pose = cars[tag.slot];
      const point = this.#point
        .set(pose.x, pose.y, surfaces[tag.slot].heightM + TAG_Z)
        .applyMatrix4(lens.matrixWorldInverse);
      tag.awayM = -point.z;
      point.applyMatrix4(lens.projectionMatrix);
      tag.foot.set(point.x / 2, point.y / 2).multiply(this.#viewport);
      const heightPx = lerp(NEAR_PX, FAR_PX, ramp(tag.awayM, 10, 60));
      tag.size.set((heightPx * tag.rowWidth) / ROW.height, heightPx);
      tag.wanted = tag.slot !== focusSlot && !isGone(pose) && tag.awayM > NEAREST_M && tag.awayM < FURTHEST_M;
    }
    tags.sort(nearestFirst);
    for (let index = 0; index < tags.length; index++) {
      const tag = tags[index];
      const { foot, size } = tag;
      for (let nearer = 0; nearer < index && tag.wanted; nearer++) {
        const other = tags[nearer];
        const overlaps =
          Math.abs(other.foot.x - foot.x) < (other.size.x + size.x) / 2 && Math.abs(other.foot.y - foot.y) < size.y;
        if (other.wanted && overlaps) tag.wanted = false;
      }
      tag.opacity = tag.awayM > 1 ? ease(tag.opacity, tag.wanted ? 1 : 0, FADE_S, elapsedS) : 0;
      if (tag.opacity < 0.02) continue;
      this.#batch.put(foot.x, foot.y, size.x, size.y);
      this.#batch.put(tag.rowWidth / ROW.width, tag.slot / tags.length, 1 / tags.length, tag.opacity);
    }
    this.#batch.show();
  }
}

const nearestFirst = (a: { awayM: number }, b: { awayM: number }) => a.awayM - b.awayM;
