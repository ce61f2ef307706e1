import { Vector3, type WebGLRenderer } from 'three';
import { Random } from '../../shared/math/random.ts';
import { clamp, length } from '../../shared/math/scalar.ts';
import type { Frame } from '../../shared/racing/frame.ts';
import type { Entrant, TimedSession } from '../../shared/racing/rules/setup.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { Field } from './cars/field.ts';
import { Models } from './cars/model.ts';
import { NameTags } from './cars/name-tags.ts';
import { Outlines } from './cars/outlines.ts';
import { ChaseCamera } from './chase-camera.ts';
import { paintOf } from './colour.ts';
import { createRenderer, drawsInSoftware } from './context.ts';
import { ramp } from './easing.ts';
import { Effects } from './effects/effects.ts';
import { isGone } from './handling.ts';
import { LineAid } from './line-aid.ts';
import { moodOf, seedOf } from './mood.ts';
import { CHOSEN, DETAIL, pixelRatioFor, type Quality, QualityGovernor, type QualityLevel } from './quality.ts';
import { Stage } from './stage.ts';
import { addRoad } from './world/road.ts';
import { Scenery } from './world/scenery.ts';
import { Site } from './world/site.ts';
import { addHorizon } from './world/sky.ts';
import { addTerrain } from './world/terrain-mesh.ts';

export { WebGlMissing } from './context.ts';

/** May be changed at any moment. */
interface GraphicsOptions {
  quality: 'auto' | QualityLevel;
  racingLine: boolean;
  nameTags: boolean;
  /** No shake, sweep or change in the field of view. */
  reducedMotion: boolean;
}

interface Scene {
  track: Track;
  entrants: readonly Entrant[];
  timed?: TimedSession;
}

/** A longer gap between frames is a pause, and is not played through. */
const LONGEST_FRAME_S = 0.25;
/** Race time that runs back further than this is a replay being wound back. */
const REWIND_MS = 500;
const BLAST_FELT_M = 30;

/** Draws a race from behind one of its cars. Give the canvas its size in CSS: the view sets its pixels to suit. */
export class RaceView {
  options: GraphicsOptions = { quality: 'auto', racingLine: false, nameTags: true, reducedMotion: false };
  /** Wire boxes to draw, by slot: where the cars truly are. */
  outlines: readonly Pose[] | null = null;

  readonly #canvas: HTMLCanvasElement;
  readonly #renderer: WebGLRenderer;
  readonly #resizing: ResizeObserver;
  readonly #governor: QualityGovernor;
  readonly #stage: Stage;
  readonly #scenery: Scenery;
  readonly #field: Field;
  readonly #effects: Effects;
  readonly #lineAid: LineAid;
  readonly #nameTags: NameTags;
  readonly #outlines: Outlines;
  readonly #camera: ChaseCamera;
  readonly #forward = new Vector3();
  readonly #paints: number[];
  #focusSlot = -1;
  #nowMs = Number.NEGATIVE_INFINITY;
  #raceTimeMs = Number.NEGATIVE_INFINITY;

  /** Throws `WebGlMissing`. */
  constructor(canvas: HTMLCanvasElement, { track, entrants, timed }: Scene) {
    this.#canvas = canvas;
    this.#renderer = createRenderer(canvas);
    this.#governor = new QualityGovernor(drawsInSoftware());
    const stage = new Stage(moodOf(track.source.name), track.relief !== null);
    this.#stage = stage;
    this.#camera = new ChaseCamera(track);
    const site = new Site(track);
    const random = new Random(seedOf(track.source.name));
    const models = new Models(stage);
    const paints = entrants.map(paintOf);
    this.#paints = paints;
    addHorizon(stage, random);
    if (site.terrain) addTerrain(stage, site.terrain);
    addRoad(stage, site, entrants.length);
    this.#scenery = new Scenery(stage, site, random);
    this.#field = new Field(track, models, paints);
    this.#field.solidFocus = timed !== undefined && !timed.contact;
    this.#effects = new Effects(stage, site, models, paints);
    this.#lineAid = new LineAid(stage, track);
    this.#outlines = new Outlines(stage, track, paints);
    this.#nameTags = new NameTags(stage, entrants);

    const measure = () => stage.uniforms.viewport.value.set(canvas.clientWidth, canvas.clientHeight);
    measure();
    this.#resizing = new ResizeObserver(measure);
    this.#resizing.observe(canvas);
    // Compiled up front, or the first rocket and the first ghost would each stall the race for their shaders.
    this.#renderer.compile(stage.scene, this.#camera.lens);
  }

  /** How many the last frame took. */
  get drawCalls(): number {
    return this.#renderer.info.render.calls;
  }

  /** Call it when a driver takes a spare slot. The number of entrants must not change. */
  setEntrants(entrants: readonly Entrant[]): void {
    for (const [slot, entrant] of entrants.entries()) this.#paints[slot] = paintOf(entrant);
    this.#nameTags.paint(entrants);
  }

  /** Call once for each of the display's frames. Wheels and smoke move by the race's time, and the camera by `nowMs`. */
  draw(frame: Frame, focusSlot: number, nowMs: number): void {
    const { options } = this;
    const focus = frame.cars[focusSlot];
    const quality = options.quality === 'auto' ? this.#governor.next(nowMs) : CHOSEN[options.quality];
    if (!focus || !this.#fitCanvas(quality)) return;
    const frameS = clamp((nowMs - this.#nowMs) / 1000, 0, LONGEST_FRAME_S);
    const racedS = clamp((frame.raceTimeMs - this.#raceTimeMs) / 1000, 0, LONGEST_FRAME_S);
    if (frame.raceTimeMs < this.#raceTimeMs - REWIND_MS) this.#effects.clear();
    this.#nowMs = nowMs;
    this.#raceTimeMs = frame.raceTimeMs;

    const { lens } = this.#camera;
    const detail = DETAIL[quality.level];
    this.#field.move(frame.cars, racedS);
    this.#aim(frame, focusSlot, frameS);
    this.#stage.setAnisotropy(detail.anisotropy);
    this.#scenery.show(lens.position, detail);
    this.#field.draw(frame, focusSlot, lens.position, lens.getWorldDirection(this.#forward), detail.carDetailM);
    this.#effects.particles.density = detail.particles;
    this.#effects.draw(frame, focusSlot, this.#field.motions, racedS, options.reducedMotion);
    this.#lineAid.draw(options.racingLine && !isGone(focus) ? focus : null);
    this.#outlines.draw(this.outlines);
    if (options.nameTags) this.#nameTags.draw(frame.cars, this.#field.surfaces, focusSlot, lens, frameS);
    else this.#nameTags.hide();
    this.#renderer.render(this.#stage.scene, lens);
  }

  /** The canvas may be given to another view afterwards. */
  dispose(): void {
    this.#resizing.disconnect();
    this.#stage.dispose();
    this.#renderer.resetState();
    this.#renderer.dispose();
  }

  /** False while the canvas has no size. */
  #fitCanvas(quality: Quality): boolean {
    const { x: cssWidth, y: cssHeight } = this.#stage.uniforms.viewport.value;
    if (cssWidth === 0 || cssHeight === 0) return false;
    const ratio = pixelRatioFor(quality, cssWidth * cssHeight, devicePixelRatio);
    const width = Math.ceil(cssWidth * ratio);
    const height = Math.ceil(cssHeight * ratio);
    if (width !== this.#canvas.width || height !== this.#canvas.height) this.#renderer.setSize(width, height, false);
    this.#camera.lens.aspect = cssWidth / cssHeight;
    return true;
  }

  #aim({ cars, impacts, raceTimeMs }: Frame, focusSlot: number, frameS: number): void {
    const camera = this.#camera;
    const focus = cars[focusSlot];
    if (focusSlot !== this.#focusSlot || this.#field.motions[focusSlot].jumped) camera.cut();
    this.#focusSlot = focusSlot;
    for (const { kind, slot, other, x, y, strength } of impacts) {
      if (kind === 'blast') camera.jolt(ramp(length(x - focus.x, y - focus.y), BLAST_FELT_M, 0));
      else if (slot === focusSlot || other === focusSlot) camera.jolt(0.2 + 0.8 * strength);
    }
    camera.reducedMotion = this.options.reducedMotion;
    camera.follow(focus, raceTimeMs, frameS);
  }
}
