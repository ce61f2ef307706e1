// Checks a game that someone else wrote, and says what is wrong with it in words for its author.
import { Random } from '../math/random.ts';
import { MAX_DATAGRAM_BYTES } from '../protocol/header.ts';
import { type Input, inputBitsOf } from '../protocol/input-run.ts';
import { wholeStateBits } from '../protocol/state-delta.ts';
import { FrameBuffer } from './frame-buffer.ts';
import { type Body, type Game, MAX_PLAYERS } from './game.ts';
import { Layout, playerCountOf } from './layout.ts';
import { type Checkpoint, Simulation } from './simulation.ts';

const MAX_BITS = 30;
const TICK_HZ = { least: 10, most: 240 };
/** A snapshot's header, at its longest. */
const SNAPSHOT_HEADER_BYTES = 40;
const MOTION_FIELDS = ['x', 'y', 'vx', 'vy'];

/** Says what is wrong with a game. `cause` is what the game threw, if it did. */
export class GameError extends Error {}

/** The first place at which two runs of a game, from one state and on the same inputs, came out differently. */
export interface Divergence {
  /** The step from this tick to the next differed. */
  tick: number;
  body: number;
  field: string;
  /** The field's value after the first run, and after the second. */
  values: [number, number];
}

function demand(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new GameError(fault);
}

const isWhole = (value: unknown, least: number, most: number) =>
  Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
const isPositive = (value: unknown) => Number.isFinite(value) && Number(value) > 0;

function checkBody(body: Body, at: string): void {
  demand(
    body?.owner === null || isWhole(body?.owner, 0, MAX_PLAYERS - 1),
    `${at}.owner must be null, or 0 to ${MAX_PLAYERS - 1}`,
  );
  demand(Array.isArray(body.fields), `${at}.fields must be an array`);
  for (const [index, field] of body.fields.entries()) {
    demand(typeof field?.name === 'string', `${at}.fields[${index}] must have a name`);
    demand(isPositive(field.unit), `${at}'s field ${field.name} must have a unit above 0`);
    demand(isWhole(field.bits, 1, MAX_BITS), `${at}'s field ${field.name} must have 1 to ${MAX_BITS} bits`);
  }
  const missing = MOTION_FIELDS.find((name) => !body.fields.some((field) => field.name === name));
  demand(!missing, `${at} has no field named ${missing}`);
}

/** Throws a `GameError` unless `value` has the shape of a `Game`, and its state fits in a datagram. */
export function checkGame(value: unknown): asserts value is Game<unknown> {
  demand(
    typeof value === 'object' && value !== null,
    `it must be an object, but is ${value === null ? 'null' : typeof value}`,
  );
  const game = value as Game<unknown>;
  for (const method of ['createState', 'step', 'createBot'] as const) {
    demand(typeof game[method] === 'function', `it has no ${method} function`);
  }
  demand(typeof game.name === 'string' && game.name !== '', 'it has no name');
  demand(
    isWhole(game.tickHz, TICK_HZ.least, TICK_HZ.most),
    `tickHz must be a whole number from ${TICK_HZ.least} to ${TICK_HZ.most}`,
  );
  demand(isPositive(game.toleranceM), 'toleranceM must be a distance above 0');
  demand(Array.isArray(game.input?.axes), 'input.axes must be an array');
  demand(
    game.input.axes.every((axis) => isWhole(axis?.bits, 1, MAX_BITS)),
    'each of input.axes must have 1 or more bits',
  );
  demand(isWhole(game.input.buttonBits, 0, MAX_BITS), 'input.buttonBits must be a whole number');
  demand(isWhole(inputBitsOf(game.input), 1, MAX_BITS), `an input must have 1 to ${MAX_BITS} bits in all`);
  demand(Array.isArray(game.bodies), 'bodies must be an array');
  for (const [index, body] of game.bodies.entries()) checkBody(body, `bodies[${index}]`);
  for (let player = 0; player < Math.max(playerCountOf(game), 1); player++) {
    demand(
      game.bodies.some(({ owner }) => owner === player),
      `player ${player} owns no body, and owners must count up from 0`,
    );
  }

  const { fields, stateLength } = new Layout(game);
  const stateBytes = Math.ceil(wholeStateBits(fields) / 8);
  const roomBytes = MAX_DATAGRAM_BYTES - SNAPSHOT_HEADER_BYTES;
  demand(stateBytes <= roomBytes, `its state takes ${stateBytes} bytes, and a snapshot has room for ${roomBytes}`);
  const state = guarded('createState', () => game.createState());
  demand(state instanceof Float64Array, 'createState must return a Float64Array');
  demand(
    state.length === stateLength,
    `createState returned ${state.length} numbers, but its bodies have ${stateLength} fields`,
  );
}

function guarded<Value>(what: string, run: () => Value): Value {
  try {
    return run();
  } catch (cause) {
    if (cause instanceof GameError) throw cause;
    throw new GameError(`${what} threw: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
}

function fieldAt(game: Game<unknown>, layout: Layout, index: number): Pick<Divergence, 'body' | 'field'> {
  const body = layout.bodies.findIndex(({ end }) => index < end);
  return { body, field: game.bodies[body].fields[index - layout.bodies[body].start].name };
}

/** The game, but refusing a step that leaves a number which rounding would silently turn into another. */
function withFiniteState(game: Game<unknown>, layout: Layout): Game<unknown> {
  const step: Game['step'] = (state, inputs, tick, inputAges) => {
    guarded(`step, at tick ${tick},`, () => game.step(state, inputs, tick, inputAges));
    const index = state.findIndex((value) => !Number.isFinite(value));
    if (index < 0) return;
    const { body, field } = fieldAt(game, layout, index);
    throw new GameError(`step, at tick ${tick}, made body ${body}'s ${field} ${state[index]}`);
  };
  return { ...game, createState: () => game.createState(), step };
}

/**
 * Lets the game's bots play, and then runs every tick again from its saved state, in reverse order, as a rollback
 * might. Returns the earliest difference, or null. Throws a `GameError` if the game is malformed or throws.
 *
 * It finds random numbers, clocks and state kept outside the array. It runs on one JavaScript engine, so it cannot
 * find `Math.sin` and its kin, which differ between engines.
 */
export function findDivergence(game: Game<unknown>, { seconds = 60, seed = 1 } = {}): Divergence | null {
  checkGame(game);
  const layout = new Layout(game);
  const simulation = new Simulation(withFiniteState(game, layout), layout);
  const random = new Random(seed);
  const screen = new FrameBuffer<unknown>(layout, []);
  const bots = Array.from({ length: layout.players }, (_, player) => {
    const bot = guarded('createBot', () => game.createBot(player, () => random.next()));
    demand(typeof bot === 'function', 'createBot must return a function');
    return bot;
  });
  const play = (player: number, tick: number): Input => {
    const input = guarded(`player ${player}'s bot, at tick ${tick},`, () => bots[player](screen));
    const bits = inputBitsOf(game.input);
    demand(
      isWhole(input, 0, (1 << bits) - 1),
      `player ${player}'s bot gave ${input}, which is no input of ${bits} bits`,
    );
    return input;
  };

  const saved: Checkpoint[] = [simulation.save()];
  while (simulation.tick < seconds * game.tickHz) {
    screen.timeMs = simulation.tick * layout.tickMs;
    screen.state.set(simulation.state);
    simulation.step(play);
    saved.push(simulation.save());
  }

  let earliest: Divergence | null = null;
  for (let tick = saved.length - 2; tick >= 0; tick--) {
    const first = saved[tick + 1].wire;
    simulation.restore(saved[tick]);
    simulation.step((player) => first[layout.lastInputsAt + player]);
    const second = simulation.save().wire;
    const index = first.findIndex((units, i) => units !== second[i]);
    if (index < 0) continue;
    const { unit } = layout.fields[index];
    earliest = { tick, ...fieldAt(game, layout, index), values: [first[index] * unit, second[index] * unit] };
  }
  return earliest;
}
