// The car's shape, in metres: x forward from the centre of mass, y to the left, z up from the road.
import type { BufferGeometry } from 'three';
import { type Point, ring, Shape, SIDES } from '../shape.ts';
import { Finish, FLAP_HINGE, FRONT_AXLE_X, Part, REAR_AXLE_X, TAIL_X, WHEEL_RADIUS_M, WHEEL_Y } from './model.ts';

/** A slice of bodywork: where it is, half its width, its bottom and top, and how far it is from the middle. */
type Section = readonly [x: number, halfWidth: number, bottom: number, top: number, y?: number];
/** A point of a side view. */
type Profile = readonly [x: number, z: number];

const NOSE_X = FRONT_AXLE_X + 0.85;
const WHITE = 0xffffff;
const CARBON = 0x1d1f24;
const RUBBER = 0x222326;

const TUB: Section[] = [
  [NOSE_X - 0.05, 0.07, 0.17, 0.22],
  [NOSE_X - 0.4, 0.13, 0.19, 0.37],
  [FRONT_AXLE_X - 0.1, 0.18, 0.25, 0.55],
  [1.05, 0.27, 0.14, 0.66],
  [0.3, 0.37, 0.1, 0.66],
  [-0.5, 0.38, 0.1, 0.66],
  [REAR_AXLE_X + 0.2, 0.22, 0.12, 0.52],
  [REAR_AXLE_X - 0.5, 0.09, 0.26, 0.46],
];
const AIRBOX: Section[] = [
  [-0.02, 0.11, 0.7, 0.97],
  [-0.3, 0.19, 0.5, 1],
  [-0.85, 0.17, 0.45, 0.85],
  [REAR_AXLE_X - 0.15, 0.05, 0.4, 0.56],
];
const SIDEPOD: Section[] = [
  [0.72, 0.17, 0.38, 0.57, 0.5],
  [0.35, 0.25, 0.22, 0.61, 0.5],
  [-0.4, 0.26, 0.12, 0.54, 0.47],
  [-1, 0.17, 0.11, 0.36, 0.34],
  [REAR_AXLE_X, 0.07, 0.11, 0.22, 0.2],
];

/** From afar, and as a shadow, the car needs only its outline. */
export function formulaCar(detail: 'near' | 'far'): BufferGeometry {
  const shape = new Shape();
  const near = detail === 'near';
  addBody(shape, near ? 14 : 6);
  addWings(shape);
  for (const side of SIDES) {
    addWheel(shape, Part.frontWheel, side, near);
    addWheel(shape, Part.rearWheel, side, near);
  }
  if (near) {
    addCockpit(shape);
    addFittings(shape);
  }
  return shape.geometry();
}

/** Skins sections whose shape is between an ellipse and a rectangle. */
function hull(shape: Shape, sections: readonly Section[], corners: number, side = 1): void {
  const fill = (value: number) => Math.sign(value) * Math.abs(value) ** 0.62;
  const rings = sections.map(([x, halfWidth, bottom, top, y = 0]) =>
    ring(corners, (across, up) => [
      x,
      side * y + halfWidth * fill(across),
      bottom + ((top - bottom) * (1 + fill(up))) / 2,
    ]),
  );
  shape.loft(rings, { smooth: true });
}

/** A side view, drawn out from one y to another. */
function plate(shape: Shape, profile: readonly Profile[], fromY: number, toY: number): void {
  shape.loft([fromY, toY].map((y) => profile.map(([x, z]): Point => [x, y, z])));
}

/** A wing's section, from its leading edge to its trailing edge. */
function aerofoil([frontX, frontZ]: Profile, [backX, backZ]: Profile): Profile[] {
  const [x, z] = [(frontX + backX) / 2, (frontZ + backZ) / 2];
  return [
    [frontX, frontZ],
    [x, z],
    [backX, backZ],
    [x - 0.02, z - 0.045],
  ];
}

function addBody(shape: Shape, corners: number): void {
  shape.paint(WHITE, Part.body, Finish.livery);
  hull(shape, TUB, corners);
  hull(shape, AIRBOX, corners);
  for (const side of SIDES) hull(shape, SIDEPOD, corners, side);
  const floor = (x: number, halfWidth: number) => ring(4, (y, z) => [x, Math.sign(y) * halfWidth, 0.09 + 0.02 * z]);
  shape.paint(CARBON).loft([floor(1.35, 0.3), floor(0.75, 0.86), floor(-1, 0.86), floor(REAR_AXLE_X + 0.3, 0.52)]);
  shape.paint(0x0c0d10).box([TAIL_X + 0.2, -0.54, 0.08], [REAR_AXLE_X + 0.3, 0.54, 0.1]);
  shape.paint(0x4a0808, Part.body, Finish.brakeLight).box([TAIL_X + 0.04, -0.07, 0.26], [TAIL_X + 0.3, 0.07, 0.39]);
}

function addWings(shape: Shape): void {
  shape.paint(CARBON, Part.body, Finish.gloss);
  plate(shape, aerofoil([NOSE_X, 0.12], [NOSE_X - 0.3, 0.15]), -0.95, 0.95);
  plate(shape, aerofoil([TAIL_X + 0.56, 0.86], [TAIL_X + 0.12, 0.8]), -0.54, 0.54);
  shape.paint(WHITE, Part.flap, Finish.livery);
  plate(shape, aerofoil([TAIL_X + 0.13, 0.81], [FLAP_HINGE.x, FLAP_HINGE.z]), -0.53, 0.53);
  shape.paint(WHITE, Part.body, Finish.livery);
  plate(shape, aerofoil([NOSE_X - 0.26, 0.17], [NOSE_X - 0.5, 0.29]), -0.95, 0.95);
  const rearPlate: Profile[] = [
    [TAIL_X + 0.62, 0.96],
    [TAIL_X - 0.03, 1.07],
    [TAIL_X + 0.03, 0.62],
    [TAIL_X + 0.22, 0.4],
    [TAIL_X + 0.52, 0.44],
  ];
  for (const side of SIDES) {
    plate(shape, rearPlate, side * 0.54, side * 0.575);
    shape.box([NOSE_X - 0.52, side * 0.95, 0.09], [NOSE_X, side * 0.98, 0.31]);
  }
}

function addWheel(shape: Shape, part: number, side: number, near: boolean): void {
  const front = part === Part.frontWheel;
  const axleX = front ? FRONT_AXLE_X : REAR_AXLE_X;
  const half = front ? 0.17 : 0.215;
  const corners = near ? 18 : 8;
  const circle = (share: number, outM: number) =>
    ring(corners, (x, z) => [
      axleX + x * share * WHEEL_RADIUS_M,
      side * (WHEEL_Y + outM),
      (1 + z * share) * WHEEL_RADIUS_M,
    ]);
  shape.paint(RUBBER, part);
  if (!near) {
    shape.loft([circle(1, -half), circle(1, half)], { smooth: true });
    return;
  }
  const tread = [circle(0.88, -half), circle(1, 0.05 - half), circle(1, half - 0.05), circle(0.88, half)];
  shape.loft(tread, { smooth: true });
  for (const outward of SIDES) {
    const [inner, outer] = [0.7, 0.81].map((share) => circle(share, outward * (half + 0.004)));
    const flat = (points: Point[]) => shape.face(side * outward > 0 ? points.toReversed() : points);
    shape.paint(0x484c56, part, Finish.gloss);
    flat(circle(0.58, outward * (half + 0.004)));
    shape.paint(WHITE, part, Finish.livery);
    flat(circle(0.2, outward * (half + 0.008)));
    // Gaps in the band show the wheel turning, until it blurs.
    for (let corner = 0; corner < corners; corner++) {
      const next = (corner + 1) % corners;
      shape.paint(corner % 9 < 6 ? 0xf5cf2a : RUBBER, part, Finish.lettering);
      flat([inner[corner], outer[corner], outer[next], inner[next]]);
    }
  }
}

function addCockpit(shape: Shape): void {
  shape.paint(0x08090b).face(ring(10, (x, y) => [0.42 + 0.42 * x, 0.22 * y, 0.668]));
  const helmet = (z: number, radiusM: number) => ring(10, (x, y) => [0.24 + radiusM * x * 1.1, radiusM * y, z]);
  shape.paint(WHITE, Part.body, Finish.trim);
  shape.loft([helmet(0.66, 0.12), helmet(0.77, 0.135), helmet(0.85, 0.1), helmet(0.885, 0.03)], { smooth: true });
  shape.paint(0x08090b, Part.body, Finish.gloss).box([0.3, -0.105, 0.74], [0.395, 0.105, 0.8]);
  shape.paint(CARBON, Part.body, Finish.gloss).strut([1, 0, 0.65], [0.78, 0, 0.88], 0.03);
  for (const side of SIDES) {
    const halo: Point[] = [
      [0.79, 0, 0.88],
      [0.62, side * 0.22, 0.89],
      [0.2, side * 0.29, 0.85],
      [-0.12, side * 0.29, 0.64],
    ];
    shape.paint(CARBON, Part.body, Finish.gloss).strut([0.8, side * 0.27, 0.6], [0.8, side * 0.5, 0.71], 0.015);
    for (let joint = 1; joint < halo.length; joint++) shape.strut(halo[joint - 1], halo[joint], 0.035);
    shape.paint(WHITE, Part.body, Finish.trim).box([0.76, side * 0.44, 0.69], [0.84, side * 0.6, 0.76]);
    shape.paint(0x08090b).box([0.7, side * 0.38, 0.42], [0.73, side * 0.63, 0.54]);
  }
  shape.box([-0.03, -0.07, 0.83], [-0.01, 0.07, 0.94]);
}

function addFittings(shape: Shape): void {
  const fin: Profile[] = [
    [-0.3, 1.01],
    [REAR_AXLE_X + 0.1, 0.88],
    [REAR_AXLE_X - 0.1, 0.55],
    [-0.6, 0.7],
  ];
  shape.paint(WHITE, Part.body, Finish.trim);
  plate(shape, fin, -0.014, 0.014);
  const stripe = TUB.slice(0, 4).map(([x, halfWidth, , top]): Section => [x, halfWidth * 0.3, top - 0.02, top + 0.006]);
  hull(shape, stripe, 4);
  for (const side of SIDES) {
    const flash = SIDEPOD.slice(0, 4).map(([x, , , top, y]): Section => [x, 0.05, top - 0.02, top + 0.006, y]);
    hull(shape, flash, 4, side);
  }
  shape.paint(WHITE, Part.flap, Finish.trim);
  plate(shape, aerofoil([TAIL_X + 0.115, 0.81], [FLAP_HINGE.x - 0.015, FLAP_HINGE.z]), -0.14, 0.14);

  shape.paint(CARBON).box([TAIL_X + 0.3, -0.02, 0.4], [TAIL_X + 0.46, 0.02, 0.84]);
  plate(shape, aerofoil([TAIL_X + 0.5, 0.46], [TAIL_X + 0.22, 0.53]), -0.54, 0.54);
  plate(shape, aerofoil([REAR_AXLE_X + 0.3, 0.11], [TAIL_X + 0.2, 0.3]), -0.52, 0.52);
  for (const y of [-0.52, -0.24, 0.22, 0.5]) shape.box([TAIL_X + 0.2, y, 0.08], [REAR_AXLE_X, y + 0.02, 0.26]);
  const pipe = (x: number) => ring(8, (y, z) => [x, 0.06 * y, 0.56 + 0.06 * z]);
  shape.paint(0x6d6a68, Part.body, Finish.gloss).loft([pipe(REAR_AXLE_X), pipe(TAIL_X + 0.2)], { smooth: true });
  shape.paint(0x08090b).box([TAIL_X + 0.195, -0.035, 0.525], [TAIL_X + 0.21, 0.035, 0.595]);

  for (const side of SIDES) {
    shape.paint(0x4a0808, Part.body, Finish.brakeLight);
    shape.box([TAIL_X - 0.035, side * 0.535, 0.7], [TAIL_X + 0.02, side * 0.58, 0.98]);
    shape.paint(CARBON, Part.fixed);
    for (const axleX of [FRONT_AXLE_X, REAR_AXLE_X]) {
      for (const z of [0.29, 0.44]) {
        for (const reach of [0.18, -0.32]) {
          shape.strut([axleX + reach, side * 0.1, z], [axleX, side * (WHEEL_Y - 0.15), z], 0.022);
        }
      }
    }
  }
}
