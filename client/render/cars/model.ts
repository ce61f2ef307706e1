// The shader of everything that moves. A model's vertices say which part they belong to and how they are finished,
// so that a whole field of cars, with their wheels and flaps, is one draw call.
import type { BufferGeometry, ShaderMaterial } from 'three';
import { CAR } from '../../../shared/racing/sim/car.ts';
import { Batch } from '../batch.ts';
import { glslFloat, SHADOW, type Stage } from '../stage.ts';

export const Part = { body: 0, flap: 1, fixed: 2, rearWheel: 3, frontWheel: 4 } as const;
export const Finish = { matt: 0, gloss: 1, livery: 2, trim: 3, lamp: 4, brakeLight: 5, lettering: 6 } as const;

export const WHEEL_RADIUS_M = 0.36;
export const FRONT_AXLE_X = CAR.frontAxleM;
export const REAR_AXLE_X = -CAR.rearAxleM;
/** From the car's middle to a wheel's. */
export const WHEEL_Y = CAR.widthM / 2 - 0.2;
export const TAIL_X = -CAR.lengthM / 2 + 0.1;
/** The DRS flap turns about its trailing edge. */
export const FLAP_HINGE = { x: TAIL_X, z: 1.04 };

/**
 * `place` is x, y, heading and steering; `motion` is roll, pitch, the wheels' turn and the flap's opening;
 * `livery` is the paint and the opacity; `signals` is the brake light, the stun, the wheels' blur and the height above the
 * ground; `ground` is the surface at the place.
 */
const ATTRIBUTES = ['place', 'motion', 'livery', 'signals', 'ground'];

const POSING = `
  attribute vec4 ${ATTRIBUTES.join()};
  void pose(inout vec3 point, inout vec3 facing) {
    int part = int(uv.x);
    bool front = part == ${Part.frontWheel};
    vec3 pivot = vec3(${glslFloat(FLAP_HINGE.x)}, 0.0, ${glslFloat(FLAP_HINGE.z)});
    float tilt = part == ${Part.flap} ? motion.w * 0.95 : 0.0;
    if (part >= ${Part.rearWheel}) {
      float axle = front ? ${glslFloat(FRONT_AXLE_X)} : ${glslFloat(REAR_AXLE_X)};
      pivot = vec3(axle, sign(point.y) * ${glslFloat(WHEEL_Y)}, ${glslFloat(WHEEL_RADIUS_M)});
      tilt = -motion.z;
    }
    vec2 spin = vec2(cos(tilt), sin(tilt));
    vec2 steer = front ? vec2(cos(place.w), sin(place.w)) : vec2(1.0, 0.0);
    mat3 joint = mat3(steer.x, steer.y, 0.0, -steer.y, steer.x, 0.0, 0.0, 0.0, 1.0)
      * mat3(spin.x, 0.0, spin.y, 0.0, 1.0, 0.0, -spin.y, 0.0, spin.x);
    point = pivot + joint * (point - pivot);
    // Roll and pitch are small enough to be a shear.
    if (part <= ${Part.flap}) point += vec3(motion.y * point.z, -motion.x * point.z, motion.x * point.y - motion.y * point.x);
    mat3 stance = standing(place.z, ground.xyz);
    point = stance * point + vec3(place.xy, ground.x + signals.w);
    facing = stance * joint * facing;
  }
  float groundUnder(vec3 world) { return onSurface(world.xy, place.xy, ground.xyz).z; }`;

const VERTEX = `
  ${POSING}
  attribute vec3 tint;
  varying vec4 vColour, vFacing;
  varying vec3 vEye, vGlow;
  void main() {
    vec3 world = position, facing = normal;
    pose(world, facing);
    int finish = int(uv.y);
    vec3 colour = tint;
    if (finish == ${Finish.livery}) colour *= livery.rgb;
    if (finish == ${Finish.trim}) colour = vec3(dot(livery.rgb, vec3(0.3, 0.6, 0.1)) > 0.66 ? 0.12 : 0.95);
    if (finish == ${Finish.lettering}) colour = mix(tint, vec3(0.36, 0.31, 0.12), signals.z);
    float haze = hazeAt(world);
    vGlow = HORIZON * haze + vec3(0.25, 0.7, 1.0) * signals.y;
    if (finish == ${Finish.lamp}) vGlow += tint;
    if (finish == ${Finish.brakeLight}) vGlow += vec3(1.0, 0.16, 0.1) * signals.x;
    // Less light reaches what is near the road.
    vColour = vec4(colour * (1.0 - haze) * min(0.7 + world.z - groundUnder(world), 1.1), livery.a);
    vFacing = vec4(facing, finish >= ${Finish.gloss} && finish <= ${Finish.trim} ? 1.0 : 0.14);
    vEye = world - cameraPosition;
    gl_Position = project(world);
  }`;

const FRAGMENT = `
  varying vec4 vColour, vFacing;
  varying vec3 vEye, vGlow;
  void main() {
    vec3 facing = normalize(vFacing.xyz), eye = normalize(vEye);
    vec3 bounce = reflect(eye, facing);
    float grazing = min(1.0 + dot(eye, facing), 1.0);
    vec3 mirrored = mix(vec3(0.1), mix(HORIZON, ZENITH, bounce.z), clamp(bounce.z * 8.0 + 0.5, 0.0, 1.0));
    // A little light comes from the camera, so that paint keeps its colour against the sun.
    vec3 colour = mix(vColour.rgb * (lightOn(facing) + 0.2 - 0.2 * grazing), mirrored, vFacing.w * (0.04 + 0.3 * grazing * grazing * grazing));
    float glint = max(dot(bounce, SUN) * 12.0 - 11.0, 0.0);
    gl_FragColor = vec4(colour + SUNLIGHT * glint * glint * vFacing.w + vGlow, vColour.a);
  }`;

const SHADOW_VERTEX = `
  ${POSING}
  varying float vShade;
  void main() {
    vec3 world = position, facing = normal;
    pose(world, facing);
    vShade = livery.a * livery.a * (1.0 - hazeAt(world));
    gl_Position = projectDecal(onSurface(shadowOf(world, groundUnder(world)), place.xy, ground.xyz));
  }`;

/** Makes batches of models: solid, translucent, or as their shadows. */
export class Models {
  readonly #stage: Stage;
  readonly #materials: Record<'models' | 'ghosts' | 'shadows', ShaderMaterial>;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#materials = {
      models: stage.material({ vertexShader: VERTEX, fragmentShader: FRAGMENT }),
      ghosts: stage.material({ vertexShader: VERTEX, fragmentShader: FRAGMENT, transparent: true }),
      shadows: stage.material({ ...SHADOW, vertexShader: SHADOW_VERTEX }),
    };
  }

  batch(pass: 'models' | 'ghosts' | 'shadows', geometry: BufferGeometry, capacity: number): Batch {
    return new Batch(this.#stage, {
      pass,
      geometry,
      material: this.#materials[pass],
      attributes: ATTRIBUTES,
      capacity,
    });
  }
}
