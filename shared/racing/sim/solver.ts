// Resolves one step's contacts by impulses, in the order in which they were found, and remembers nothing afterwards.
// Each impulse only slows an approach or a slide, so no contact that moves both sides can add energy, however the
// sweeps end. Overlap is corrected by moving the cars, never by giving them speed.
import { clamp } from '../../math/scalar.ts';
import type { Body } from './bodies.ts';
import { CAR } from './car.ts';
import { type SimState, VX, VY, X, Y, YAW_RATE } from './state.ts';
import { STEP_S } from './time.ts';

export const WALL = -1;

/** `other` is a higher slot, or `WALL`. Told once a step for each pair that pushed on each other. */
export type Touched = (slot: number, other: number, x: number, y: number, impulseNs: number) => void;

/** A point at which `car` touches `other`, or a wall, or may within this step. The normal points towards `car`. */
class Contact {
  car: Body;
  other: Body | null = null;
  /** A car that the contact does not move acts as if its mass were infinite. */
  movesCar = true;
  movesOther = false;
  x = 0;
  y = 0;
  normalX = 0;
  normalY = 0;
  /** Negative where they overlap. */
  gapM = 0;
  impulseNs = 0;

  constructor(car: Body) {
    this.car = car;
  }
}

/** Enough for a shunt to pass down a queue of cars within a few steps. */
const SWEEPS = 6;
/** Friction and restitution are low, so that a graze slides on and a hit does not bounce the car across the road. */
export const WALL_FRICTION = 0.3;
export const CAR_FRICTION = 0.1;
export const BOUNCE = 0.1;
/** Overlap below this is left alone, since rounding to the wire grid makes about a millimetre. */
const SLOP_M = 0.005;
/** This share of an overlap is removed each step, and no faster than 5 m/s, so that nothing jumps. */
const PUSH_SHARE = 0.2;
const MAX_PUSH_M = 0.02;

const PER_KG = 1 / CAR.massKg;
const PER_KG_M2 = 1 / CAR.yawInertiaKgM2;

/** Grows to the largest pile-up yet seen, and is reused. */
const contacts: Contact[] = [];
let count = 0;

/** A contact for the caller to fill in. Those of one pair must be added one after another. */
export function addContact(car: Body, other: Body | null): Contact {
  if (count === contacts.length) contacts.push(new Contact(car));
  const contact = contacts[count++];
  contact.car = car;
  contact.other = other;
  contact.impulseNs = 0;
  return contact;
}

/** Resolves the contacts that were added since the last call. */
export function solveContacts(state: SimState, observer?: { touched?: Touched }): void {
  const found = count;
  count = 0;
  let pushed = true;
  for (let sweep = 0; sweep < SWEEPS && pushed; sweep++) {
    pushed = false;
    for (let index = 0; index < found; index++) pushed = resolve(state, contacts[index]) || pushed;
  }
  let pairNs = 0;
  for (let index = 0; index < found; index++) {
    const contact = contacts[index];
    separate(state, contact);
    pairNs += contact.impulseNs;
    const { car, other } = contact;
    if (index + 1 < found && contacts[index + 1].car === car && contacts[index + 1].other === other) continue;
    if (pairNs > 0) observer?.touched?.(car.slot, other ? other.slot : WALL, contact.x, contact.y, pairNs);
    pairNs = 0;
  }
}

/** One direction at one contact. A single object is reused, since floats passed in calls may be boxed. */
const axis = {
  x: 0,
  y: 0,
  /** The moment of a unit force along it, about each car's centre. */
  leverM: 0,
  otherLeverM: 0,
  /** How fast the car moves along it, against what it touches, and the impulse that changes that by 1 m/s. */
  speedMps: 0,
  massKg: 0,
  impulseNs: 0,
};

function resolve(state: SimState, contact: Contact): boolean {
  axis.x = contact.normalX;
  axis.y = contact.normalY;
  measureAxis(state, contact);
  // A speculative contact lets the gap close within the step, and stops only what would go further.
  const excessMps = -axis.speedMps - Math.max(contact.gapM, 0) / STEP_S;
  if (excessMps <= 0) return false;
  axis.impulseNs = (1 + BOUNCE) * excessMps * axis.massKg;
  contact.impulseNs += axis.impulseNs;
  pushAlongAxis(state, contact);

  const frictionNs = axis.impulseNs * (contact.other ? CAR_FRICTION : WALL_FRICTION);
  axis.x = -contact.normalY;
  axis.y = contact.normalX;
  measureAxis(state, contact);
  axis.impulseNs = clamp(-axis.speedMps * axis.massKg, -frictionNs, frictionNs);
  pushAlongAxis(state, contact);
  return true;
}

function measureAxis(state: SimState, { car, other, movesCar, movesOther, x, y }: Contact): void {
  axis.leverM = (x - car.p.x) * axis.y - (y - car.p.y) * axis.x;
  axis.speedMps = state[car.at + VX] * axis.x + state[car.at + VY] * axis.y + state[car.at + YAW_RATE] * axis.leverM;
  let perKg = movesCar ? PER_KG + axis.leverM * axis.leverM * PER_KG_M2 : 0;
  if (other) {
    const leverM = (x - other.p.x) * axis.y - (y - other.p.y) * axis.x;
    axis.otherLeverM = leverM;
    axis.speedMps -=
      state[other.at + VX] * axis.x + state[other.at + VY] * axis.y + state[other.at + YAW_RATE] * leverM;
    if (movesOther) perKg += PER_KG + leverM * leverM * PER_KG_M2;
  }
  axis.massKg = 1 / perKg;
}

function pushAlongAxis(state: SimState, { car, other, movesCar, movesOther }: Contact): void {
  const { x, y, impulseNs } = axis;
  if (movesCar) {
    state[car.at + VX] += x * impulseNs * PER_KG;
    state[car.at + VY] += y * impulseNs * PER_KG;
    state[car.at + YAW_RATE] += axis.leverM * impulseNs * PER_KG_M2;
  }
  if (!other || !movesOther) return;
  state[other.at + VX] -= x * impulseNs * PER_KG;
  state[other.at + VY] -= y * impulseNs * PER_KG;
  state[other.at + YAW_RATE] -= axis.otherLeverM * impulseNs * PER_KG_M2;
}

function separate(state: SimState, { car, other, movesCar, movesOther, normalX, normalY, gapM }: Contact): void {
  if (gapM >= -SLOP_M) return;
  const moveM = Math.min((-gapM - SLOP_M) * PUSH_SHARE, MAX_PUSH_M) * (movesCar && movesOther ? 0.5 : 1);
  if (movesCar) {
    state[car.at + X] += normalX * moveM;
    state[car.at + Y] += normalY * moveM;
  }
  if (!other || !movesOther) return;
  state[other.at + X] -= normalX * moveM;
  state[other.at + Y] -= normalY * moveM;
}
