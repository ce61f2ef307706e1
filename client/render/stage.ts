// The scene, in the simulation's own axes (z is up), and what all its shaders share. They are written by hand because
// a software renderer pays for every instruction of every pixel: light and haze are worked out for each vertex.
import {
  type BufferGeometry,
  CanvasTexture,
  DoubleSide,
  Mesh,
  NotEqualStencilFunc,
  ReplaceStencilOp,
  Scene,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Texture,
  Vector2,
} from 'three';
import { blueOf, greenOf, redOf } from './colour.ts';
import type { Mood } from './mood.ts';
import { createNoiseTexture } from './noise.ts';

/** In drawing order: what is opaque from near to far, so that no pixel is shaded twice, then what is blended. */
const PASSES = [
  'models',
  'scenery',
  'markings',
  'tarmac',
  'verge',
  'terrain',
  'ground',
  'mountains',
  'sky',
  'decals',
  'shadows',
  'fences',
  'ghosts',
  'sprites',
  'overlay',
] as const;
export type Pass = (typeof PASSES)[number];

/** Blends a colour that is already multiplied by its alpha, so that alpha 0 adds light and alpha 1 covers. */
export const BLENDED: ShaderMaterialParameters = {
  transparent: true,
  premultipliedAlpha: true,
  depthWrite: false,
  side: DoubleSide,
  forceSinglePass: true,
};

/** A shadow is its caster pressed flat. The stencil lets each pixel be darkened once, however many overlap. */
export const SHADOW: ShaderMaterialParameters = {
  ...BLENDED,
  stencilWrite: true,
  stencilRef: 1,
  stencilFunc: NotEqualStencilFunc,
  stencilZPass: ReplaceStencilOp,
  fragmentShader: `
    varying float vShade;
    void main() { gl_FragColor = vec4(0.0, 0.01, 0.05, 1.0) * 0.42 * vShade; }`,
};

/** The fragment shader of whatever is coloured at its vertices alone. */
export const VERTEX_COLOURED = 'varying vec3 vColour; void main() { gl_FragColor = vec4(vColour, 1.0); }';

export const glslColour = (colour: number): string => `vec3(${redOf(colour)}, ${greenOf(colour)}, ${blueOf(colour)})`;
export const glslFloat = (value: number): string => value.toFixed(5);

function sharedConstants(mood: Mood): string {
  const level = Math.cos(mood.sunHeightRad);
  const sun = [level * Math.cos(mood.sunBearingRad), level * Math.sin(mood.sunBearingRad), Math.sin(mood.sunHeightRad)];
  return `
    const vec3 SUN = vec3(${sun.join()});
    const vec3 SUNLIGHT = ${glslColour(mood.sunlight)};
    const vec3 SKYLIGHT = ${glslColour(mood.skylight)};
    const vec3 HORIZON = ${glslColour(mood.horizon)};
    const vec3 ZENITH = ${glslColour(mood.zenith)};
    const vec3 DAYLIGHT = SKYLIGHT + SUNLIGHT * (0.25 + 0.6 * SUN.z);
    vec3 lightOn(vec3 facing) { return SKYLIGHT * (0.82 + 0.18 * facing.z) + SUNLIGHT * max(dot(facing, SUN), 0.0); }
  `;
}

/** How far along x and y a shadow reaches for each metre of height. A low sun's true shadows would be too long to read. */
export function shadowPerMetre({ sunBearingRad, sunHeightRad }: Mood): [number, number] {
  const reach = -Math.cos(sunHeightRad) / Math.max(Math.sin(sunHeightRad), 0.45);
  return [reach * Math.cos(sunBearingRad), reach * Math.sin(sunBearingRad)];
}

const vertexFunctions = (mood: Mood, hilly: boolean) => `
  ${PASSES.map((pass, index) => `const float ${pass.toUpperCase()} = ${index}.0;`).join('\n')}
  vec4 project(vec3 world) { return projectionMatrix * vec4(mat3(viewMatrix) * (world - cameraPosition), 1.0); }
  // Flat layers each get one depth, behind everything that stands, so they never fight however far away they are.
  vec4 projectLayer(vec3 world, float layer) {
    vec4 clip = project(world);
    clip.z = clip.w * (1.0 - (10.0 - layer) * 4e-6);
    return clip;
  }
  // Hills hide things, so there the road keeps its true depth. What lies on it is moved towards the eye by a share of
  // its distance, which changes its depth and not its place on the screen.
  vec4 projectRoad(vec3 world, float layer, float nearer) {
    vec3 toEye = cameraPosition - world;
    return ${hilly} ? project(world + toEye * nearer * min(1.0, 60.0 / length(toEye))) : projectLayer(world, layer);
  }
  vec4 projectDecal(vec3 world) { return projectRoad(world, SCENERY, 0.035); }
  // A surface is its height at an origin, and its slope along x and y.
  vec3 onSurface(vec2 spot, vec2 origin, vec3 surface) { return vec3(spot, surface.x + dot(surface.yz, spot - origin)); }
  // Stands a model on a surface: its x axis points along the heading, and its z axis out of the ground.
  mat3 standing(float heading, vec3 surface) {
    vec2 way = vec2(cos(heading), sin(heading));
    vec3 ahead = normalize(vec3(way, dot(surface.yz, way))), up = normalize(vec3(-surface.yz, 1.0));
    return mat3(ahead, cross(up, ahead), up);
  }
  // Lays the square from ends.xy to ends.zw, on the surface at ends.zw.
  vec4 projectStroke(vec4 ends, vec3 surface, float halfWidthM) {
    vec2 along = normalize(ends.zw - ends.xy);
    vec2 spot = (position.x > 0.0 ? ends.zw : ends.xy) + vec2(-along.y, along.x) * position.y * halfWidthM;
    return projectDecal(onSurface(spot, ends.zw, surface));
  }
  vec2 shadowOf(vec3 world, float groundM) { return world.xy + vec2(${shadowPerMetre(mood).map(glslFloat).join()}) * (world.z - groundM); }
  float hazeAt(vec3 world) { return 1.0 - exp(-distance(world, cameraPosition) / ${glslFloat(mood.hazeM)}); }
`;

export class Stage {
  readonly scene = new Scene();
  readonly mood: Mood;
  readonly uniforms = {
    noise: { value: createNoiseTexture() },
    /** How far scenery is drawn. */
    rangeM: { value: 0 },
    /** The canvas, in CSS pixels. */
    viewport: { value: new Vector2() },
  };
  readonly #owned = new Set<{ dispose(): void }>([this.uniforms.noise.value]);
  readonly #hilly: boolean;

  constructor(mood: Mood, hilly: boolean) {
    this.#hilly = hilly;
    this.mood = mood;
    this.scene.matrixWorldAutoUpdate = false;
  }

  material(parameters: ShaderMaterialParameters, picture?: Texture): ShaderMaterial {
    const constants = sharedConstants(this.mood);
    return this.#own(
      new ShaderMaterial({
        ...parameters,
        uniforms: { ...this.uniforms, picture: { value: picture } },
        vertexShader: constants + vertexFunctions(this.mood, this.#hilly) + parameters.vertexShader,
        fragmentShader: constants + parameters.fragmentShader,
      }),
    );
  }

  /** A texture from a 2D canvas, with its origin at the top left. */
  picture(width: number, height: number, paint: (pen: CanvasRenderingContext2D) => void): Texture {
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    // This keeps the canvas in main memory, so that it survives a lost WebGL context.
    const pen = canvas.getContext('2d', { willReadFrequently: true });
    if (pen) paint(pen);
    return this.#own(Object.assign(new CanvasTexture(canvas), { flipY: false, premultiplyAlpha: true }));
  }

  /** The mesh is drawn wherever the camera looks, until `frustumCulled` is set. */
  add(pass: Pass, geometry: BufferGeometry, material: ShaderMaterial): Mesh {
    const mesh = new Mesh(this.#own(geometry), material);
    mesh.renderOrder = PASSES.indexOf(pass);
    mesh.frustumCulled = mesh.matrixAutoUpdate = false;
    this.scene.add(mesh);
    return mesh;
  }

  setAnisotropy(anisotropy: number): void {
    if (this.uniforms.noise.value.anisotropy === anisotropy) return;
    for (const resource of this.#owned) {
      if (resource instanceof Texture) Object.assign(resource, { anisotropy, needsUpdate: true });
    }
  }

  dispose(): void {
    for (const resource of this.#owned) resource.dispose();
  }

  #own<Resource extends { dispose(): void }>(resource: Resource): Resource {
    this.#owned.add(resource);
    return resource;
  }
}
