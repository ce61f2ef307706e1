// The race's server on stock Colyseus, in the form that its API documentation gives for a shared world.
import { createServer } from 'node:http';
import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Layout } from '../../../shared/engine/layout.ts';
import { Simulation } from '../../../shared/engine/simulation.ts';
import { TICKS_PER_S } from '../../../shared/racing/sim/time.ts';
import { CarState, DriveInput, GAME, PLAYERS, publishCar, RaceState } from './stock-game.ts';

/**
 * The inputs that a stall of TCP delivers at once stay queued, since one is taken each tick. A short queue serves as a
 * jitter buffer; with the default of 32, one stall would make a client predict up to half a second further for good.
 */
const MAX_QUEUED_INPUTS = 6;
const TICKS_PER_PATCH = 2;

/** The exact state at each patch, for the meter. */
const truth = [];

class StockRoom extends Room {
  maxClients = PLAYERS;
  state = new RaceState();
  inputs = this.defineInput(DriveInput, { bufferMaxSize: MAX_QUEUED_INPUTS, idle: ({ latest }) => latest ?? true });
  #race = new Simulation(GAME, new Layout(GAME), GAME.rules.create(1));
  #drivers = [];

  onCreate() {
    for (let slot = 0; slot < PLAYERS; slot++) this.state.cars.push(new CarState());
    this.setFixedTimestep(() => this.#step(), TICKS_PER_S);
    // A patch leaves as soon as its tick has run, and does not wait for a timer of its own.
    this.patchRate = null;
  }

  onJoin({ sessionId }) {
    this.#drivers.push(sessionId);
  }

  #step() {
    if (this.#drivers.length < PLAYERS) return;
    const race = this.#race;
    const inputsOf = (slot) => this.inputs.get(this.#drivers[slot]);
    race.step((slot) => inputsOf(slot).next()?.controls ?? 0);
    if (race.tick % TICKS_PER_PATCH !== 0) return;
    this.state.tick = race.tick;
    for (const [slot, car] of this.state.cars.entries()) {
      publishCar(race.state, slot, car);
      car.controls = inputsOf(slot).latest?.controls ?? 0;
    }
    this.broadcastPatch();
    truth.push({ tick: race.tick, state: race.state.slice() });
  }
}

export async function startStockServer({ host }) {
  const http = createServer();
  const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
  server.define('race', StockRoom);
  await server.listen(0, host);
  return { url: `http://${host}:${http.address().port}`, truth };
}
