// Bots on the stock Colyseus client. `predict.sim` rolls back and replays the whole field, so that opponents are drawn
// in the present by the real physics, with contacts: its `lerp` draws the past, and its `reckon` steps each car alone.
import { Client } from '@colyseus/sdk';
import { Predict } from '@colyseus/sdk/predict';
import { Pilot } from '../../../shared/lab/pilot.ts';
import { STRIDE, X, Y } from '../../../shared/racing/sim/state.ts';
import { advanceTick } from '../../../shared/racing/sim/step.ts';
import { TICKS_PER_S } from '../../../shared/racing/sim/time.ts';
import { FRAME_HZ } from './screen-log.ts';
import { adoptCar, DriveInput, GAME, PLAYERS } from './stock-game.ts';

/** As for Chicane's bots. */
const PUMP_EVERY_MS = 4;
/** The library's default, which is one patch interval. */
const SMOOTH_MS = 1000 / 30;
/** A correction this large is a respawn. */
const SNAP_M = 15;
const POSE = Array.from({ length: PLAYERS }, (_, slot) => [X, Y].map((axis) => slot * STRIDE + axis)).flat();

/** Returns the function that runs one frame. */
function drive(room, slot, log) {
  const input = room.input({ type: DriveInput, mode: 'reliable' });
  const predict = Predict.get(room);
  const pilot = new Pilot(GAME, slot, 1 + slot);
  const world = { tick: 0, state: GAME.createState(), inputs: new Int32Array(PLAYERS) };
  const ownPlace = () => [world.state[slot * STRIDE + X], world.state[slot * STRIDE + Y]];
  let predicted = null;

  function adopt() {
    predicted = ownPlace();
    world.tick = room.state.tick;
    for (const [other, car] of room.state.cars.entries()) {
      adoptCar(world.state, other, car);
      world.inputs[other] = car.controls;
    }
  }

  adopt();
  const sim = predict.sim({
    input,
    world,
    adopt,
    step(_context, _world, { controls }) {
      world.inputs[slot] = controls;
      advanceTick(world.state, GAME.track, world.inputs);
      world.tick++;
    },
    // The moment is smoothed with the cars, so that a slip of the timeline is not counted as an opponent's error.
    pose: () => ({ ...Object.fromEntries(POSE.map((at) => [at, world.state[at]])), timeS: world.tick / TICKS_PER_S }),
    smoothMs: SMOOTH_MS,
    snap: SNAP_M,
    onReconcile() {
      const [x, y] = ownPlace();
      log.noteCorrection(slot, (1000 * world.tick) / TICKS_PER_S, Math.hypot(x - predicted[0], y - predicted[1]));
    },
  });

  const frame = { timeMs: 0, state: GAME.createState(), events: [] };
  return (nowMs) => {
    for (let steps = predict.tick(nowMs); steps > 0; steps--) {
      input.data.controls = pilot.inputAt(nowMs);
      input.send();
    }
    const pose = sim.pose();
    frame.timeMs = 1000 * pose.timeS;
    frame.state.set(world.state);
    for (const at of POSE) frame.state[at] = pose[at];
    pilot.see(frame, nowMs);
    log.noteFrame(slot, frame);
  };
}

/** Starts the race, and returns the function that ends it and gives `log` the server's states. */
export async function seatStockPlayers(server, url, log) {
  const rooms = [];
  for (let slot = 0; slot < PLAYERS; slot++) rooms.push(await new Client(url).joinOrCreate('race'));
  const screens = [];
  const timer = setInterval(() => {
    for (const [slot, room] of rooms.entries()) {
      if (!room.state?.tick) continue;
      screens[slot] ??= { runFrame: drive(room, slot, log), dueAtMs: 0 };
      const [screen, nowMs] = [screens[slot], performance.now()];
      if (nowMs < screen.dueAtMs) continue;
      screen.dueAtMs = Math.max(screen.dueAtMs + 1000 / FRAME_HZ, nowMs);
      screen.runFrame(nowMs);
    }
  }, PUMP_EVERY_MS);
  return async () => {
    clearInterval(timer);
    for (const { tick, state } of await server.truth())
      for (let slot = 0; slot < PLAYERS; slot++) log.truth.add(slot, tick, state);
    for (const room of rooms) {
      room.reconnection.enabled = false;
      room.connection.close();
    }
  };
}
