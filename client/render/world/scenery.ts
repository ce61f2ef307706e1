import { type BufferGeometry, type Mesh, type ShaderMaterial, Sphere, type Vector3 } from 'three';
import type { Random } from '../../../shared/math/random.ts';
import type { Mood } from '../mood.ts';
import type { Detail } from '../quality.ts';
import { BLENDED, type Pass, SHADOW, type Stage } from '../stage.ts';
import { buildBarriers } from './barriers.ts';
import { bridgedSegments, buildBridges } from './bridges.ts';
import { buildBuildings } from './buildings.ts';
import { buildNature } from './nature.ts';
import { Plots } from './plots.ts';
import { groundUnder, shadowOf } from './shadows.ts';
import { paintSigns, SIGNS_SIZE } from './signs.ts';
import type { Site } from './site.ts';

/** Shadows and fences are drawn only this near. */
const NEAR_ONLY_M = 260;

/** All that stands beside the road, by material. */
export function buildScenery(site: Site, random: Random, mood: Mood) {
  const [built, grown, fences] = [new Plots(), new Plots(), new Plots()];
  const bridged = bridgedSegments(site);
  buildBarriers(site, bridged, random, built, fences);
  buildBridges(site, bridged, built);
  buildBuildings(site, random, built);
  buildNature(site, random, mood, grown);
  const geometries = (plots: Plots) => plots.shapes().map((shape) => shape.geometry());
  const standing = (plots: Plots) =>
    geometries(plots).map((geometry) => geometry.setAttribute('groundM', groundUnder(geometry, site)));
  return { built: standing(built), grown: standing(grown), fences: geometries(fences) };
}

const STANDING_VERTEX = `
  uniform float rangeM;
  attribute vec3 tint;
  attribute float groundM;
  varying vec4 vColour;
  varying vec2 vUv;
  void main() {
    // Things rise from the ground as they come into range, where they would otherwise pop up.
    float risen = 1.0 - smoothstep(0.75 * rangeM, rangeM, distance(position, cameraPosition));
    float haze = hazeAt(position);
    vec3 light = lightOn(normal) * min(0.86 + 0.03 * (position.z - groundM), 1.08);
    // A sign must be readable from its shaded side too.
    if (uv.y > 0.0) light = mix(light, DAYLIGHT, 0.6);
    vColour = vec4(tint * light * (1.0 - haze), haze);
    vUv = uv;
    gl_Position = project(vec3(position.xy, mix(groundM, position.z, risen)));
  }`;

const standingFragment = (colour: string) => `
  uniform sampler2D picture;
  varying vec4 vColour;
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(${colour} + HORIZON * vColour.a, 1.0); }`;

const NEARNESS = `clamp(3.0 - 3.0 * distance(position, cameraPosition) / ${NEAR_ONLY_M}.0, 0.0, 1.0)`;

const SHADOW_VERTEX = `
  varying float vShade;
  void main() {
    vShade = 0.85 * ${NEARNESS};
    gl_Position = projectDecal(position);
  }`;

const FENCE = {
  vertexShader: `
    varying vec3 vFence;
    void main() {
      vFence = vec3(uv.x / 4.0, uv.y * 4.0, ${NEARNESS});
      gl_Position = project(position);
    }`,
  fragmentShader: `
    varying vec3 vFence;
    void main() {
      vec2 blur = fwidth(vFence.xy), gauge = vec2(0.014, 0.022);
      vec2 bars = clamp((gauge - abs(fract(vFence.xy + 0.5) - 0.5)) / blur + 0.5, 0.0, 1.0) * min(2.0 * gauge / blur, 1.0);
      gl_FragColor = vec4(0.3, 0.33, 0.37, 1.0) * max(max(bars.x, bars.y), 0.13) * vFence.z;
    }`,
};

export class Scenery {
  readonly #stage: Stage;
  readonly #plants: BufferGeometry[];
  readonly #plots: { mesh: Mesh; bounds: Sphere; nearOnly: boolean }[] = [];

  constructor(stage: Stage, site: Site, random: Random) {
    this.#stage = stage;
    const { built, grown, fences } = buildScenery(site, random, stage.mood);
    this.#plants = grown;
    const shadows = [...built, ...grown].map((geometry) => shadowOf(geometry, site, stage.mood));
    const signs = stage.picture(SIGNS_SIZE, SIGNS_SIZE, (pen) => paintSigns(pen, site.track.source.title));
    const standing = (colour: string) =>
      stage.material({ vertexShader: STANDING_VERTEX, fragmentShader: standingFragment(colour) }, signs);
    this.#add('scenery', built, standing('vColour.rgb * texture2D(picture, vUv).rgb'));
    this.#add('scenery', grown, standing('vColour.rgb'));
    this.#add('shadows', shadows, stage.material({ ...SHADOW, vertexShader: SHADOW_VERTEX }));
    this.#add('fences', fences, stage.material({ ...BLENDED, ...FENCE }));
  }

  /** Leaves out the plots that are too far from the eye. */
  show(eye: Vector3, { rangeM, plants, shadowsAndFences }: Detail): void {
    this.#stage.uniforms.rangeM.value = rangeM;
    for (const { mesh, bounds, nearOnly } of this.#plots) {
      const awayM = bounds.distanceToPoint(eye);
      mesh.visible = nearOnly ? shadowsAndFences && awayM < NEAR_ONLY_M : awayM < rangeM;
    }
    for (const geometry of this.#plants) {
      geometry.setDrawRange(0, 3 * Math.round((plants * (geometry.index?.count ?? 0)) / 3));
    }
  }

  #add(pass: Pass, geometries: readonly BufferGeometry[], material: ShaderMaterial): void {
    for (const geometry of geometries) {
      const mesh = this.#stage.add(pass, geometry, material);
      mesh.frustumCulled = true;
      geometry.computeBoundingSphere();
      this.#plots.push({ mesh, bounds: geometry.boundingSphere ?? new Sphere(), nearOnly: pass !== 'scenery' });
    }
  }
}
