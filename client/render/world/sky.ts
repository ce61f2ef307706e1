// The backdrop: the sky, the mountains and the plain. They move with the camera, so they never come nearer.
import { DoubleSide } from 'three';
import type { Random } from '../../../shared/math/random.ts';
import { TAU } from '../../../shared/math/scalar.ts';
import { mixColours } from '../colour.ts';
import { ramp } from '../easing.ts';
import type { Mood } from '../mood.ts';
import { valueNoise } from '../noise.ts';
import { type Point, ring, Shape } from '../shape.ts';
import { glslColour, glslFloat, type Stage, VERTEX_COLOURED } from '../stage.ts';

/** The colour of open land, which the verges share so that no seam shows. */
export const landShader = (mood: Mood): string => `
  const float LAND_TILES_PER_M = 1.0 / 34.0;
  vec3 land(vec3 texel) {
    return mix(${glslColour(mood.ground[0])}, ${glslColour(mood.ground[1])}, texel.g * 1.3 + texel.r * 0.4 - 0.35);
  }`;

export function addHorizon(stage: Stage, random: Random): void {
  addSky(stage);
  addMountains(stage, random);
  addPlain(stage);
}

function addSky(stage: Stage): void {
  const heights = [-0.1, 0, 0.03, 0.07, 0.12, 0.18, 0.26, 0.36, 0.5, 0.7, 0.9, 1];
  const rings = heights.map((z) => ring(28, (x, y) => [x * Math.sqrt(1 - z * z), y * Math.sqrt(1 - z * z), z]));
  const material = stage.material({
    side: DoubleSide,
    vertexShader: `
      varying vec3 vSky, vWay;
      void main() {
        float glow = pow(max(dot(position, SUN), 0.0), 10.0) * smoothstep(0.0, 0.08, position.z);
        vSky = mix(ZENITH, HORIZON, exp(-max(position.z, 0.0) * 4.6)) + SUNLIGHT * glow * 0.45;
        vWay = position;
        gl_Position = projectLayer(cameraPosition + position * 1000.0, SKY);
      }`,
    fragmentShader: `
      uniform sampler2D noise;
      varying vec3 vSky, vWay;
      void main() {
        float puff = textureLod(noise, vWay.xy * 0.16 / (abs(vWay.z) + 0.13), 0.0).b;
        puff -= ${glslFloat(0.74 - 0.42 * stage.mood.cloudCover)};
        vec3 cloud = ${glslColour(stage.mood.cloud)} * (1.02 - puff * 0.7);
        vec3 sky = mix(vSky, cloud, clamp(puff * 7.0, 0.0, 0.9) * clamp(vWay.z * 9.0 - 0.15, 0.0, 1.0));
        vec3 offSun = normalize(vWay) - SUN;
        gl_FragColor = vec4(sky + vec3(1.0, 0.9, 0.65) * 0.0007 / (dot(offSun, offSun) + 0.0002), 1.0);
      }`,
  });
  stage.add('sky', new Shape().loft(rings, { smooth: true, open: true }).geometry(), material);
}

/** Two ranges, the far one first: they share a depth, so what is drawn later covers. */
function addMountains(stage: Stage, random: Random): void {
  const { mountain, peak, mountainSlope } = stage.mood;
  const shape = new Shape();
  const columns = 110;
  for (const { scale, haze } of [
    { scale: 1, haze: 0.42 },
    { scale: 0.42, haze: 0.3 },
  ]) {
    const [broad, fine] = [valueNoise(random, 11), valueNoise(random, 47)];
    const rows = [0, 0.4, 0.72, 1].map((share, row) =>
      Array.from({ length: columns }, (_, column): Point => {
        const around = (column + random.between(-0.3, 0.3)) / columns;
        const crest = mountainSlope * scale * (0.12 + 0.62 * broad(around, 0) + 0.3 * fine(around, 0));
        const out = 1 + share * crest * 1.6 + random.between(-0.12, 0.12) * crest;
        const z = row === 0 ? -0.004 : crest * (share + random.between(-0.07, 0.07)) * out;
        return [Math.cos(TAU * around) * out, Math.sin(TAU * around) * out, z];
      }),
    );
    for (let row = 1; row < rows.length; row++) {
      for (let column = 0; column < columns; column++) {
        const next = (column + 1) % columns;
        for (const corners of [
          [rows[row - 1][next], rows[row - 1][column], rows[row][column]],
          [rows[row - 1][next], rows[row][column], rows[row][next]],
        ]) {
          const height = (corners[0][2] + corners[1][2] + corners[2][2]) / 3 / mountainSlope;
          shape.paint(mixColours(mountain, peak, ramp(height, 0.42, 0.6)), haze).face(corners);
        }
      }
    }
  }
  const material = stage.material({
    side: DoubleSide,
    depthWrite: false,
    transparent: true,
    forceSinglePass: true,
    vertexShader: `
      attribute vec3 tint;
      varying vec3 vColour;
      void main() {
        vColour = mix(tint * lightOn(normal), HORIZON, uv.x + 0.42 * exp(-max(position.z, 0.0) * 45.0));
        gl_Position = projectLayer(cameraPosition + position * 1000.0, MOUNTAINS);
      }`,
    fragmentShader: VERTEX_COLOURED,
  });
  stage.add('mountains', shape.geometry(), material);
}

function addPlain(stage: Stage): void {
  const rings = [0, 40, 150, 400, 900, 1800, 4000].map((radiusM, index) =>
    ring(12, (x, y) => [x * radiusM, y * radiusM, index]),
  );
  const material = stage.material({
    side: DoubleSide,
    vertexShader: `
      varying vec3 vGround;
      void main() {
        // The rim rises with the eye, so that from a hilltop too the plain meets the mountains.
        float rimM = length(position.xy) > 3000.0 ? max(cameraPosition.z - 8.0, 0.0) : 0.0;
        vec3 world = vec3(cameraPosition.xy + position.xy, rimM);
        vGround = vec3(world.xy, min(hazeAt(world), 0.75));
        gl_Position = projectLayer(world, GROUND);
      }`,
    fragmentShader: `
      uniform sampler2D noise;
      varying vec3 vGround;
      ${landShader(stage.mood)}
      void main() {
        vec3 colour = land(texture2D(noise, vGround.xy * LAND_TILES_PER_M).rgb);
        gl_FragColor = vec4(mix(colour * DAYLIGHT, HORIZON, vGround.z), 1.0);
      }`,
  });
  stage.add('ground', new Shape().loft(rings, { smooth: true, open: true }).geometry(), material);
}
