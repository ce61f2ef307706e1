import { Random } from '../math/random.ts';
import { Authority, type AuthorityOptions } from '../netcode/authority.ts';
import { Predictor } from '../netcode/predictor.ts';
import { Peer } from '../racing/peer/peer.ts';
import { RaceCoordinator } from '../racing/peer/referee.ts';
import { type Driver, type Frame, type Outgoing, type RaceClient, SERVER } from '../racing/race-client.ts';
import { MAX_PEERS, type RaceSetup } from '../racing/rules/setup.ts';
import type { Arm } from './arms.ts';
import { Network } from './network.ts';
import { Pilot } from './pilot.ts';
import type { Scenario } from './scenario.ts';
import { LocalClock, VirtualTime } from './virtual-time.ts';

const FRAME_HZ = 120;
/** Ordinary crystals. */
const MAX_DRIFT_PPM = 30;
/** A relayed packet carries a header and the other peer's address. */
const RELAY_BYTES = 2;
/** The server's defaults. */
const SERVER_OPTIONS = { snapshotHz: 30, lagLimitMs: 400 };

export interface VirtualRaceOptions {
  setup: RaceSetup;
  arm: Arm;
  /** Its players take the slots that are not the server's bots, in order. Any left over watch. */
  scenario: Scenario;
  seed: number;
  server?: Partial<AuthorityOptions>;
  /** By player, in place of a `Pilot`. */
  drivers?: readonly (Driver | undefined)[];
}

/** One player's machine. */
export interface Screen {
  client: RaceClient;
  readonly clock: LocalClock;
  readonly pilot: Pilot | null;
  frameHz: number;
  /** As in a hidden tab, packets still arrive, but nothing runs. */
  hidden: boolean;
}

/** A race between the game's own netcode over a simulated network. It only moves bytes and time. */
export class VirtualRace {
  readonly time = new VirtualTime();
  readonly network: Network;
  /** Null in a peer-to-peer race. Its clock is the true one. */
  readonly authority: Authority | null;
  /** The server's end in either mode: the `authority`, or the coordinator of the peers. */
  readonly room: Authority | RaceCoordinator;
  readonly screens: Screen[];
  onFrame: (screen: Screen, frame: Frame) => void = () => {};
  /** Told of every packet as it is sent. `to` is a player's index, or `SERVER`. */
  onSend: (from: number, packet: Outgoing) => void = () => {};
  readonly #options: VirtualRaceOptions;
  /** By player: a slot, or a watcher's address. */
  readonly #addresses: number[];
  /** By player: counts its connections to the room. What is in flight on one is lost when it closes. */
  readonly #connections: number[];

  constructor(options: VirtualRaceOptions) {
    const { setup, arm, scenario, seed } = options;
    const random = new Random(seed);
    const slots = [...setup.entrants.keys()].filter((slot) => !setup.entrants[slot].bot);
    const firstWatcher = Math.max(MAX_PEERS, setup.entrants.length);
    const server = { ...SERVER_OPTIONS, nowMs: 0, seed: random.seed(), ...options.server };
    this.#options = options;
    this.#addresses = scenario.players.map((_, player) => slots[player] ?? firstWatcher + player - slots.length);
    this.#connections = scenario.players.map(() => 0);
    this.network = new Network(this.time, scenario, random.seed());
    this.authority = arm.mode === 'server' ? new Authority(setup, server) : null;
    this.room = this.authority ?? new RaceCoordinator(setup, 0);
    this.screens = this.#addresses.map((address, player) => {
      const clock = new LocalClock(random.between(0, 1e6), random.between(-MAX_DRIFT_PPM, MAX_DRIFT_PPM));
      const pilotSeed = random.seed();
      const pilot =
        address in setup.entrants && !options.drivers?.[player] ? new Pilot(setup, address, pilotSeed) : null;
      this.time.at(random.between(0, 1000 / FRAME_HZ), () => this.#runScreen(player));
      return {
        client: this.#createClient(player, pilot),
        clock,
        pilot,
        frameHz: FRAME_HZ,
        hidden: false,
      };
    });
    for (const player of this.screens.keys()) this.#connect(player);
    this.#runServer();
  }

  /** Whether every screen that is running has the results. */
  get ended(): boolean {
    return this.screens.every(({ client, hidden }) => hidden || client.board.ended);
  }

  /** The player's page loads again, and knows only what a joiner does. */
  reload(player: number): void {
    const screen = this.screens[player];
    screen.client = this.#createClient(player, screen.pilot);
    screen.hidden = false;
    this.reconnect(player);
  }

  /** The player's connection to the room closes, and the room keeps their place. */
  disconnect(player: number): void {
    this.#connections[player]++;
    this.room.disconnect(String(player));
    this.#flushCoordinator();
  }

  /** A peer carries on through a reconnection. A server's client starts afresh, so `reload` it instead. */
  reconnect(player: number): void {
    this.#connect(player);
    this.#flushCoordinator();
  }

  /** The player leaves for good, and their screen stops. */
  remove(player: number): void {
    this.screens[player].hidden = true;
    this.room.remove(String(player));
    this.#flushCoordinator();
  }

  /** What a player's screen would show at this very moment. Neither its pilot nor `onFrame` is told. */
  look(player: number): Frame | null {
    const { client, clock } = this.screens[player];
    const nowMs = clock.localMs(this.time.nowMs);
    for (const packet of client.advance(nowMs)) {
      this.#send(player, packet.to === SERVER ? packet : { ...packet, to: this.#addresses.indexOf(packet.to) });
    }
    return client.frame(nowMs);
  }

  #createClient(player: number, pilot: Pilot | null): RaceClient {
    const { setup, arm, drivers } = this.#options;
    const address = this.#addresses[player];
    const slot = address in setup.entrants ? address : null;
    const driver = drivers?.[player] ?? pilot?.driver ?? (() => 0);
    const client = this.authority ? new Predictor(setup, { slot, driver }) : new Peer(setup, { address, driver });
    Object.assign(client.view, arm.view);
    return client;
  }

  #connect(player: number): void {
    this.#connections[player]++;
    this.room.connect(String(player), this.screens[player].client.slot);
  }

  #runServer(): void {
    this.#advanceRoom();
    this.time.at(this.room.nextTickAtMs, () => this.#runServer());
  }

  #advanceRoom(): void {
    for (const packet of this.room.advance(this.time.nowMs)) this.#send(SERVER, { ...packet, to: Number(packet.to) });
  }

  /** A coordinator answers at once, where an authority waits for its next tick. */
  #flushCoordinator(): void {
    if (!this.authority) this.#advanceRoom();
  }

  #runScreen(player: number): void {
    const screen = this.screens[player];
    const nowMs = screen.clock.localMs(this.time.nowMs);
    this.time.at(screen.clock.trueMs(nowMs + 1000 / screen.frameHz), () => this.#runScreen(player));
    if (screen.hidden) return;
    const frame = this.look(player);
    if (!frame) return;
    screen.pilot?.see(frame, nowMs);
    this.onFrame(screen, frame);
  }

  #send(from: number, packet: Outgoing): void {
    const { to, bytes, reliable } = packet;
    const { path } = this.#options.arm;
    const isBetweenPeers = from !== SERVER && to !== SERVER;
    const hop = (start: number, end: number, size: number, arrive: () => void) => {
      if (!reliable && path !== 'ws') this.network.send(start, end, size, arrive);
      else this.network.stream(start, end, isBetweenPeers && path === 'udp' ? 'udp' : 'ws', size, arrive);
    };
    const player = to === SERVER ? from : to;
    const connection = this.#connections[player];
    const deliver = () => {
      const { nowMs } = this.time;
      if (connection !== this.#connections[player]) return;
      if (to === SERVER) {
        this.room.receive(String(from), bytes, nowMs);
        this.#flushCoordinator();
      } else {
        const { client, clock } = this.screens[to];
        client.receive(this.#addresses[from] ?? SERVER, bytes, clock.localMs(nowMs));
      }
    };
    this.onSend(from, packet);
    if (path !== 'relay' || !isBetweenPeers) hop(from, to, bytes.length, deliver);
    else hop(from, SERVER, bytes.length + RELAY_BYTES, () => hop(SERVER, to, bytes.length + RELAY_BYTES, deliver));
  }
}
