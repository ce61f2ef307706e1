import { MAX_DATAGRAM_BYTES } from '../protocol/header.ts';
import { decodeRelay, encodeRelay } from '../protocol/relay.ts';
import type { MeshSeat, Signal } from '../protocol/room.ts';
import { Budget } from './budget.ts';
import { type Call, type Platform, tryDial } from './platform.ts';
import { PATIENCE_MS, Pulse } from './pulse.ts';

export interface PeerPath {
  /** A driver's slot; those who watch come after `MAX_PEERS`. */
  address: number;
  path: 'direct' | 'relayed';
}

interface MeshWiring {
  signal(signal: Signal): void;
  relay(bytes: Uint8Array, reliable: boolean): void;
  onPacket(from: number, bytes: Uint8Array, nowMs: number): void;
}

interface Leg {
  readonly address: number;
  readonly pulse: Pulse;
  readonly offers: Budget;
  call: Call | null;
  callNumber: number;
  /** Each step of signalling waits for the one before it. */
  steps: Promise<unknown>;
  workedAtMs: number;
  /** How long to wait if this call fails outright. */
  retryMs: number;
}

/** ICE has tried every pair by then. */
const REDIAL_MS = 15_000;
/** A handshake now and then fails by chance, so a call that has failed is made again soon, and then less and less often. */
const FIRST_RETRY_MS = 1000;
/** A few come together when both ends reconnect; a peer that offers without end gets no more than this. */
const OFFERS = { perS: 0.5, burstS: 10 };
/** Five times what a peer sends. One that sends more is left to the relay, where the server's limits hold. */
const PACKETS = { perS: 400, burstS: 5 };

/** A direct path to each other peer of one race, and the server's relay wherever there is none, or none yet. */
export class Mesh {
  readonly #platform: Platform;
  readonly #heat: number;
  readonly #seat: MeshSeat;
  readonly #wiring: MeshWiring;
  readonly #legs = new Map<number, Leg>();
  /** Starts from the clock, so that an answer to an earlier mesh's offer matches none of this one's. */
  #lastCallNumber: number;

  constructor(platform: Platform, heat: number, seat: MeshSeat, wiring: MeshWiring) {
    this.#platform = platform;
    this.#heat = heat;
    this.#seat = seat;
    this.#wiring = wiring;
    this.#lastCallNumber = Math.floor(platform.now());
    for (const address of seat.peers) this.add(address);
  }

  get paths(): PeerPath[] {
    return [...this.#legs.values()].map(({ address, pulse }) => ({ address, path: pulse.up ? 'direct' : 'relayed' }));
  }

  /** Starts afresh with a peer that has arrived or is back. The lower address calls. */
  add(address: number): void {
    this.remove(address);
    const pulse = new Pulse((bytes) => leg.call?.send(bytes, false));
    const offers = new Budget(OFFERS.perS, OFFERS.burstS);
    const leg: Leg = {
      address,
      pulse,
      offers,
      call: null,
      callNumber: 0,
      steps: Promise.resolve(),
      workedAtMs: -Infinity,
      retryMs: FIRST_RETRY_MS,
    };
    this.#legs.set(address, leg);
    if (this.#seat.address < address) this.#offer(leg);
  }

  remove(address: number): void {
    this.#legs.get(address)?.call?.close();
    this.#legs.delete(address);
  }

  close(): void {
    for (const address of this.#legs.keys()) this.remove(address);
  }

  send(to: number, bytes: Uint8Array, reliable: boolean): void {
    const leg = this.#legs.get(to);
    if (!leg || (leg.pulse.up && leg.call?.send(bytes, reliable))) return;
    this.#wiring.relay(encodeRelay(this.#heat, { peer: to, reliable, payload: bytes }), reliable);
  }

  receiveRelayed(bytes: Uint8Array, nowMs: number): void {
    const relayed = decodeRelay(this.#heat, bytes);
    if (relayed) this.#wiring.onPacket(relayed.peer, relayed.payload, nowMs);
  }

  receiveSignal({ peer, call: callNumber, kind, text }: Signal): void {
    const leg = this.#legs.get(peer);
    if (!leg) return;
    if (kind === 'offer') {
      if (peer > this.#seat.address || !leg.offers.spend(1, this.#platform.now())) return;
      this.#dial(leg, callNumber);
      this.#step(leg, async (call) => this.#signal(leg, callNumber, 'answer', await call.answer(text)));
    } else if (callNumber === leg.callNumber && kind === 'answer') {
      this.#step(leg, (call) => call.accept(text));
    } else if (callNumber === leg.callNumber) {
      // One candidate that this end can't use says nothing of the others.
      this.#step(leg, (call) => Promise.allSettled([call.addCandidate(text)]));
    }
  }

  check(nowMs: number): void {
    for (const leg of this.#legs.values()) {
      if (leg.call) leg.pulse.check(nowMs, PATIENCE_MS.racing);
      if (leg.pulse.up) leg.workedAtMs = nowMs;
      if (this.#seat.address > leg.address || nowMs - leg.workedAtMs <= (leg.call ? REDIAL_MS : leg.retryMs)) continue;
      leg.retryMs = Math.min(2 * leg.retryMs, REDIAL_MS);
      this.#offer(leg);
    }
  }

  #offer(leg: Leg): void {
    const callNumber = ++this.#lastCallNumber;
    this.#dial(leg, callNumber);
    this.#step(leg, async (call) => this.#signal(leg, callNumber, 'offer', await call.offer()));
  }

  #dial(leg: Leg, callNumber: number): void {
    hangUp(leg);
    const budget = new Budget(PACKETS.perS, PACKETS.burstS);
    leg.callNumber = callNumber;
    leg.steps = Promise.resolve();
    leg.workedAtMs = this.#platform.now();
    leg.call = tryDial(this.#platform, {
      to: 'peer',
      iceServers: this.#seat.iceServers,
      onCandidate: (line) => this.#step(leg, async () => this.#signal(leg, callNumber, 'candidate', line)),
      onOpen: () => leg.pulse.ask(this.#platform.now()),
      onPacket: (bytes) => {
        const nowMs = this.#platform.now();
        if (bytes.length > MAX_DATAGRAM_BYTES || !budget.spend(1, nowMs)) hangUp(leg);
        else if (!leg.pulse.receive(bytes, nowMs)) this.#wiring.onPacket(leg.address, bytes, nowMs);
      },
      onClose: () => hangUp(leg),
    });
  }

  /** A step that fails ends the call, and leaves the pair on the relay. */
  #step(leg: Leg, run: (call: Call) => Promise<unknown>): void {
    const { call } = leg;
    if (call)
      leg.steps = leg.steps.then(() => leg.call === call && run(call)).catch(() => leg.call === call && hangUp(leg));
  }

  #signal(leg: Leg, call: number, kind: Signal['kind'], text: string): void {
    if (this.#legs.get(leg.address) === leg) this.#wiring.signal({ peer: leg.address, call, kind, text });
  }
}

function hangUp(leg: Leg): void {
  leg.call?.close();
  leg.call = null;
  leg.pulse.up = false;
}
