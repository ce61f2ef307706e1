import { TokenBucket } from '../net/token-bucket.ts';
import { MAX_DATAGRAM_BYTES } from '../protocol/header.ts';
import { decodeRelay, encodeRelay } from '../protocol/relay.ts';
import type { MeshSeat, Signal } from '../room/messages.ts';
import { PATIENCE_MS, PathMonitor } from './path-monitor.ts';
import { type Platform, type RtcConnection, tryDial } from './platform.ts';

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

interface PeerLink {
  readonly address: number;
  readonly monitor: PathMonitor;
  readonly offers: TokenBucket;
  call: RtcConnection | null;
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
  readonly #legs = new Map<number, PeerLink>();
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
    return [...this.#legs.values()].map(({ address, monitor }) => ({
      address,
      path: monitor.up ? 'direct' : 'relayed',
    }));
  }

  /** Starts afresh with a peer that has arrived or is back. The lower address calls. */
  add(address: number): void {
    this.remove(address);
    const monitor = new PathMonitor((bytes) => leg.call?.send(bytes, false));
    const offers = new TokenBucket(OFFERS.perS, OFFERS.burstS);
    const leg: PeerLink = {
      address,
      monitor,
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
    if (!leg || (leg.monitor.up && leg.call?.send(bytes, reliable))) return;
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
      if (leg.call) leg.monitor.check(nowMs, PATIENCE_MS.racing);
      if (leg.monitor.up) leg.workedAtMs = nowMs;
      if (this.#seat.address > leg.address || nowMs - leg.workedAtMs <= (leg.call ? REDIAL_MS : leg.retryMs)) continue;
      leg.retryMs = Math.min(2 * leg.retryMs, REDIAL_MS);
      this.#offer(leg);
    }
  }

  #offer(leg: PeerLink): void {
    const callNumber = ++this.#lastCallNumber;
    this.#dial(leg, callNumber);
    this.#step(leg, async (call) => this.#signal(leg, callNumber, 'offer', await call.offer()));
  }

  #dial(leg: PeerLink, callNumber: number): void {
    hangUp(leg);
    const budget = new TokenBucket(PACKETS.perS, PACKETS.burstS);
    leg.callNumber = callNumber;
    leg.steps = Promise.resolve();
    leg.workedAtMs = this.#platform.now();
    leg.call = tryDial(this.#platform, {
      to: 'peer',
      iceServers: this.#seat.iceServers,
      onCandidate: (line) => this.#step(leg, async () => this.#signal(leg, callNumber, 'candidate', line)),
      onOpen: () => leg.monitor.ask(this.#platform.now()),
      onPacket: (bytes) => {
        const nowMs = this.#platform.now();
        if (bytes.length > MAX_DATAGRAM_BYTES || !budget.spend(1, nowMs)) hangUp(leg);
        else if (!leg.monitor.receive(bytes, nowMs)) this.#wiring.onPacket(leg.address, bytes, nowMs);
      },
      onClose: () => hangUp(leg),
    });
  }

  /** A step that fails ends the call, and leaves the pair on the relay. */
  #step(leg: PeerLink, run: (call: RtcConnection) => Promise<unknown>): void {
    const { call } = leg;
    if (call)
      leg.steps = leg.steps.then(() => leg.call === call && run(call)).catch(() => leg.call === call && hangUp(leg));
  }

  #signal(leg: PeerLink, call: number, kind: Signal['kind'], text: string): void {
    if (this.#legs.get(leg.address) === leg) this.#wiring.signal({ peer: leg.address, call, kind, text });
  }
}

function hangUp(leg: PeerLink): void {
  leg.call?.close();
  leg.call = null;
  leg.monitor.up = false;
}
