// Resolves one step's contacts by impulses, in the order in which they were found, and remembers nothing afterwards.
// Each impulse only slows an approach or a slide, so no contact can add energy, however the sweeps end. Overlap is
// mended by moving the cars, never by giving them speed.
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
/** Both are slippery and dull, so that a graze slides on and a hit does not bounce the car across the road. */
const WALL_FRICTION = 0.18;
const CAR_FRICTION = 0.1;
const BOUNCE = 0.1;
/** Overlap below this is left alone, since rounding to the wire grid makes about a millimetre. */
const SLOP_M = 0.005;
/** Overlap goes at this share a step, and no faster than 5 m/s, so that nothing jumps. */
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

function resolve(state: SimState, contact: Contact): boolean {
  const { normalX, normalY } = contact;
  // A speculative contact lets the gap close within the step, and stops only what would go further.
  const excessMps = -speedAlong(state, contact, normalX, normalY) - Math.max(contact.gapM, 0) / STEP_S;
  if (excessMps <= 0) return false;
  const pushNs = ((1 + BOUNCE) * excessMps) / mobility(contact, normalX, normalY);
  push(state, contact, normalX * pushNs, normalY * pushNs);
  contact.impulseNs += pushNs;

  const mostNs = pushNs * (contact.other ? CAR_FRICTION : WALL_FRICTION);
  const stopNs = -speedAlong(state, contact, -normalY, normalX) / mobility(contact, -normalY, normalX);
  const rubNs = Math.min(Math.max(stopNs, -mostNs), mostNs);
  push(state, contact, -normalY * rubNs, normalX * rubNs);
  return true;
}

/** The turning moment about the body's centre of a unit force along (x, y) at the contact. */
function leverM(body: Body, contact: Contact, x: number, y: number): number {
  return (contact.x - body.p.x) * y - (contact.y - body.p.y) * x;
}

/** How fast the car moves along (x, y) at the contact, against what it touches. */
function speedAlong(state: SimState, contact: Contact, x: number, y: number): number {
  const { car, other } = contact;
  return pointSpeed(state, car, contact, x, y) - (other ? pointSpeed(state, other, contact, x, y) : 0);
}

function pointSpeed(state: SimState, body: Body, contact: Contact, x: number, y: number): number {
  return state[body.at + VX] * x + state[body.at + VY] * y + state[body.at + YAW_RATE] * leverM(body, contact, x, y);
}

/** How much that speed changes for each unit of impulse. */
function mobility(contact: Contact, x: number, y: number): number {
  const ownM = leverM(contact.car, contact, x, y);
  if (!contact.other) return PER_KG + ownM * ownM * PER_KG_M2;
  const otherM = leverM(contact.other, contact, x, y);
  return 2 * PER_KG + (ownM * ownM + otherM * otherM) * PER_KG_M2;
}

function push(state: SimState, contact: Contact, xNs: number, yNs: number): void {
  kick(state, contact.car, contact, xNs, yNs);
  if (contact.other) kick(state, contact.other, contact, -xNs, -yNs);
}

function kick(state: SimState, body: Body, contact: Contact, xNs: number, yNs: number): void {
  state[body.at + VX] += xNs * PER_KG;
  state[body.at + VY] += yNs * PER_KG;
  state[body.at + YAW_RATE] += leverM(body, contact, xNs, yNs) * PER_KG_M2;
}

function separate(state: SimState, { car, other, normalX, normalY, gapM }: Contact): void {
  if (gapM >= -SLOP_M) return;
  const moveM = Math.min((-gapM - SLOP_M) * PUSH_SHARE, MAX_PUSH_M) * (other ? 0.5 : 1);
  state[car.at + X] += normalX * moveM;
  state[car.at + Y] += normalY * moveM;
  if (!other) return;
  state[other.at + X] -= normalX * moveM;
  state[other.at + Y] -= normalY * moveM;
}
