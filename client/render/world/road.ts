// The road is two ribbons, tarmac over verge. Lines and kerbs are worked out for each pixel, not built, so that their
// edges stay smooth with no antialiasing.
import { BufferGeometry, DoubleSide, Float32BufferAttribute } from 'three';
import { lerp } from '../../../shared/math/scalar.ts';
import { racingLine } from '../../../shared/racing/bots/racing-line.ts';
import { createGrid } from '../../../shared/racing/sim/placement.ts';
import { createPose, readPose } from '../../../shared/racing/sim/pose.ts';
import type { Spot } from '../../../shared/racing/track/track.ts';
import { ramp } from '../easing.ts';
import { type Point, Shape, SIDES, type Side } from '../shape.ts';
import { glslColour, type Stage, VERTEX_COLOURED } from '../stage.ts';
import type { Site } from './site.ts';
import { landShader } from './sky.ts';

/** Bends tighter than this have kerbs, and those tighter still a gravel trap. */
const KERB_RADIUS_M = 260;
const GRAVEL_RADIUS_M = 170;
/** On a straight, one slice of ribbon spans this much. */
const STRAIGHT_SLICE_M = 10;
const STRAIGHT_RADIUS_M = 900;
/** A road whose bank changes is twisted, and is cut lengthwise so that its triangles stay within a tyre's tread of it. */
const HILLY_LANES = 4;

/** A vertex on the ground, and four numbers for the ribbon's shader. */
type RibbonVertex = readonly [Point, number, number, number, number];

const RIBBON_VERTEX = (layer: string) => `
  attribute vec4 ribbon;
  varying vec4 vRibbon;
  varying vec3 vGround;
  void main() {
    vRibbon = ribbon;
    vGround = vec3(position.xy, min(hazeAt(position), 0.75));
    gl_Position = projectRoad(position, ${layer}, 0.0);
  }`;

const RIBBON_FRAGMENT = `
  uniform sampler2D noise;
  varying vec4 vRibbon;
  varying vec3 vGround;
  // How much of a pixel, which is blur wide, lies below the edge.
  float below(float edge, float value, float blur) { return clamp((edge - value) / blur + 0.5, 0.0, 1.0); }`;

export function addRoad(stage: Stage, site: Site, cars: number): void {
  const nodes = sliceNodes(site);
  addTarmac(stage, site, nodes);
  addVerges(stage, site, nodes);
  addMarkings(stage, site, cars);
}

function sliceNodes({ track }: Site): number[] {
  const stride = track.relief ? 1 : Math.max(Math.round(STRAIGHT_SLICE_M / track.segmentM), 1);
  const nodes = Array.from({ length: track.segments }, (_, node) => node);
  const needed = (node: number) => node % stride === 0 || Math.abs(track.curvature[node]) > 1 / STRAIGHT_RADIUS_M;
  return [...nodes.filter(needed), track.segments];
}

function ribbons(strips: readonly (readonly RibbonVertex[])[]): BufferGeometry {
  const indices: number[] = [];
  let first = 0;
  for (const strip of strips) {
    for (let at = first; at < first + strip.length - 2; at += 2)
      indices.push(at, at + 1, at + 2, at + 1, at + 3, at + 2);
    first += strip.length;
  }
  const vertices = strips.flat();
  const positions = vertices.flatMap(([point]) => point);
  const values = vertices.flatMap(([, ...four]) => four);
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('ribbon', new Float32BufferAttribute(values, 4))
    .setIndex(indices);
}

function addTarmac(stage: Stage, site: Site, nodes: readonly number[]): void {
  const line = racingLine(site.track);
  const lanes = site.track.relief ? HILLY_LANES : 1;
  const strip = (lane: number) =>
    nodes.flatMap((node) =>
      [lane, lane + 1].map((edge): RibbonVertex => {
        const offsetM = lerp(site.edgeM(node, 1), -site.edgeM(node, -1), edge / lanes);
        const point = site.beside(node, offsetM);
        const painted = site.isOnOtherRoad(point, node) ? 0 : 1;
        const fromLineM = offsetM - line.offsetM[site.wrap(node)];
        return [point, site.edgeM(node, 1) - offsetM, site.edgeM(node, -1) + offsetM, fromLineM, painted];
      }),
    );
  const material = stage.material({
    side: DoubleSide,
    vertexShader: RIBBON_VERTEX('TARMAC'),
    fragmentShader: `${RIBBON_FRAGMENT}
      void main() {
        vec3 texel = texture2D(noise, vGround.xy / 9.0).rgb;
        float offLine = abs(vRibbon.z);
        float rubber = max(1.0 - offLine * 0.33, 0.0) * 0.12 + max(1.0 - abs(offLine - 0.8) * 2.2, 0.0) * 0.09;
        vec3 colour = vec3(0.33, 0.335, 0.35) * (0.74 + 0.3 * texel.r + 0.24 * texel.g - rubber);
        float edge = min(vRibbon.x, vRibbon.y), blur = fwidth(vRibbon.x);
        colour = mix(colour, vec3(0.9), below(0.3, edge, blur) * min(0.3 / blur, 1.0) * vRibbon.w);
        gl_FragColor = vec4(mix(colour * DAYLIGHT, HORIZON, vGround.z), 1.0);
      }`,
  });
  stage.add('tarmac', ribbons(Array.from({ length: lanes }, (_, lane) => strip(lane))), material);
}

/** The tightest turn toward `side`, in 1/m, from `behindM` before a node to `aheadM` after it. */
function bendNear(site: Site, node: number, side: number, behindM: number, aheadM: number): number {
  let bend = 0;
  for (let at = node - site.nodesIn(behindM); at <= node + site.nodesIn(aheadM); at++) {
    bend = Math.max(bend, side * site.track.curvature[site.wrap(at)]);
  }
  return bend;
}

function vergeAt(site: Site, node: number, side: Side): RibbonVertex[] {
  const edgeM = site.edgeM(node, side);
  const widthM = site.wallM(node, side) - edgeM;
  const edge = site.beside(node, side * edgeM);
  // A car takes the inner kerb at the apex, and runs out to the outer one after it.
  const bend = Math.max(bendNear(site, node, side, 12, 12), bendNear(site, node, -side, 36, 14));
  const kerb = bend > 1 / KERB_RADIUS_M && !site.isOnOtherRoad(edge, node) ? 1 : 0;
  let gravel = 0;
  for (const lateM of [0, 6, 12, 18]) {
    gravel += ramp(bendNear(site, node, -side, 30 + lateM, lateM) * GRAVEL_RADIUS_M, 0.9, 1.1) / 4;
  }
  const alongM = node * site.track.segmentM;
  return [
    [edge, 0, alongM, kerb, gravel],
    [site.behindWall(node, side, 0), widthM, alongM, kerb, gravel],
  ];
}

function addVerges(stage: Stage, site: Site, nodes: readonly number[]): void {
  const { mood } = stage;
  const material = stage.material({
    side: DoubleSide,
    vertexShader: RIBBON_VERTEX('VERGE'),
    fragmentShader: `${RIBBON_FRAGMENT}
      ${landShader(mood)}
      float stripes(float at, float blur) { return below(0.25, abs(fract(at) - 0.5), blur); }
      void main() {
        vec3 texel = texture2D(noise, vGround.xy * LAND_TILES_PER_M).rgb;
        vec2 blur = fwidth(vRibbon.xy);
        vec3 colour = land(texel) * (0.98 + 0.13 * stripes(vRibbon.y / 24.0, blur.y / 24.0));
        float gravel = clamp((min(vRibbon.w * 2.0, vRibbon.x * 0.5) + texel.g - 1.7) * 9.0, 0.0, 1.0);
        colour = mix(colour, ${glslColour(mood.gravel)} * (0.82 + 0.3 * texel.r), gravel);
        colour = mix(colour, vec3(0.34, 0.345, 0.36), below(0.45, vRibbon.x, blur.x));
        vec3 kerb = mix(${glslColour(mood.kerb)}, vec3(0.94), stripes(vRibbon.y / 5.0, blur.y / 5.0));
        colour = mix(colour, kerb * (0.88 + 0.1 * vRibbon.x), below(1.4 * vRibbon.z - 0.1, vRibbon.x, blur.x) * vRibbon.z);
        colour = mix(colour, vec3(0.9), below(0.04, vRibbon.x, blur.x) * min(0.3 / blur.x, 1.0));
        gl_FragColor = vec4(mix(colour * DAYLIGHT, HORIZON, vGround.z), 1.0);
      }`,
  });
  stage.add('verge', ribbons(SIDES.map((side) => nodes.flatMap((node) => vergeAt(site, node, side)))), material);
}

/** The chequered line, and a box round the front of each car on the grid. */
function addMarkings(stage: Stage, site: Site, cars: number): void {
  const { track } = site;
  const shape = new Shape();
  /** A rectangle that begins `x` ahead of `from`, and `y` to its left. */
  const patch = (from: Spot & { segment: number }, x: number, y: number, lengthM: number, widthM: number) => {
    const [cos, sin] = [Math.cos(from.headingRad), Math.sin(from.headingRad)];
    const at = (aheadM: number, leftM: number) =>
      site.onRoad(from.x + aheadM * cos - leftM * sin, from.y + aheadM * sin + leftM * cos, from.segment);
    shape.face([at(x, y), at(x + lengthM, y), at(x + lengthM, y + widthM), at(x, y + widthM)]);
  };
  const squares = Math.round((track.leftM[0] + track.rightM[0]) / 0.7);
  const squareM = (track.leftM[0] + track.rightM[0]) / squares;
  const line = { x: track.x[0], y: track.y[0], headingRad: site.headingRad(0), segment: 0 };
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < squares; column++) {
      shape.paint((row + column) % 2 ? 0x1a1a1c : 0xe6e6e6);
      patch(line, row * squareM, column * squareM - track.rightM[0], squareM, squareM);
    }
  }
  const grid = createGrid(track, cars, 0);
  shape.paint(0xdcdcdc);
  for (let slot = 0; slot < cars; slot++) {
    const car = readPose(grid, slot, createPose());
    patch(car, 3.1, -1.4, 0.3, 2.8);
    for (const y of [-1.4, 1.26]) patch(car, 1.3, y, 1.8, 0.14);
  }
  const material = stage.material({
    vertexShader: `
      attribute vec3 tint;
      varying vec3 vColour;
      void main() {
        vColour = mix(tint * DAYLIGHT, HORIZON, hazeAt(position));
        gl_Position = projectRoad(position, MARKINGS, 0.015);
      }`,
    fragmentShader: VERTEX_COLOURED,
  });
  stage.add('markings', shape.geometry(), material);
}
