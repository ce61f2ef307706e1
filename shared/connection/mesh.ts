import { TokenBucket } from '../net/token-bucket.ts';
import { MAX_DATAGRAM_BYTES } from '../protocol/header.ts';
import { decodeRelay, encodeRelay } from '../protocol/relay.ts';
import type { MeshConfig, Signal } from '../room/messages.ts';
import { PathMonitor, QUIET_MS } from './path-monitor.ts';
import { type Platform, type RtcConnection, tryCreateRtc } from './platform.ts';

export interface PeerPath {
  /** A driver's slot; spectators come after `MAX_PEERS`. */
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
  rtc: RtcConnection | null;
  /** Names the signalling exchange that `rtc` belongs to. */
  attempt: number;
  /** Each step of signalling waits for the one before it. */
  steps: Promise<unknown>;
  workedAtMs: number;
  /** How long to wait if this attempt fails outright. */
  retryMs: number;
}

/** A connection that has not worked for this long is replaced: ICE has tried every candidate pair by then. */
const REOPEN_MS = 15_000;
/** A handshake now and then fails by chance, so a failed attempt is repeated soon, and then less and less often. */
const FIRST_RETRY_MS = 1000;
/** A few come together when both ends reconnect; a peer that offers without end gets no more than this. */
const OFFERS = { perS: 0.5, burstS: 10 };
/** Five times what a peer sends. One that sends more is left to the relay, where the server's limits hold. */
const PACKETS = { perS: 400, burstS: 5 };

/** A direct path to each other peer of one race, and the server's relay wherever there is none, or none yet. */
export class Mesh {
  readonly #platform: Platform;
  readonly #heat: number;
  readonly #config: MeshConfig;
  readonly #wiring: MeshWiring;
  readonly #links = new Map<number, PeerLink>();
  /** Starts from the clock, so that an answer to an earlier mesh's offer matches none of this one's. */
  #lastAttempt: number;

  constructor(platform: Platform, heat: number, config: MeshConfig, wiring: MeshWiring) {
    this.#platform = platform;
    this.#heat = heat;
    this.#config = config;
    this.#wiring = wiring;
    this.#lastAttempt = Math.floor(platform.now());
    for (const address of config.peers) this.add(address);
  }

  get paths(): PeerPath[] {
    return [...this.#links.values()].map(({ address, monitor }) => ({
      address,
      path: monitor.up ? 'direct' : 'relayed',
    }));
  }

  /** Starts afresh with a peer that has arrived or is back. The lower address makes the offer. */
  add(address: number): void {
    this.remove(address);
    const monitor = new PathMonitor((bytes) => link.rtc?.send(bytes, false));
    const offers = new TokenBucket(OFFERS.perS, OFFERS.burstS);
    const link: PeerLink = {
      address,
      monitor,
      offers,
      rtc: null,
      attempt: 0,
      steps: Promise.resolve(),
      workedAtMs: -Infinity,
      retryMs: FIRST_RETRY_MS,
    };
    this.#links.set(address, link);
    if (this.#config.address < address) this.#offer(link);
  }

  remove(address: number): void {
    this.#links.get(address)?.rtc?.close();
    this.#links.delete(address);
  }

  close(): void {
    for (const address of this.#links.keys()) this.remove(address);
  }

  send(to: number, bytes: Uint8Array, reliable: boolean): void {
    const link = this.#links.get(to);
    if (!link || (link.monitor.up && link.rtc?.send(bytes, reliable))) return;
    this.#wiring.relay(encodeRelay(this.#heat, { peer: to, reliable, payload: bytes }), reliable);
  }

  receiveRelayed(bytes: Uint8Array, nowMs: number): void {
    const relayed = decodeRelay(this.#heat, bytes);
    if (relayed) this.#wiring.onPacket(relayed.peer, relayed.payload, nowMs);
  }

  receiveSignal({ peer, attempt, kind, text }: Signal): void {
    const link = this.#links.get(peer);
    if (!link) return;
    if (kind === 'offer') {
      if (peer > this.#config.address || !link.offers.spend(1, this.#platform.now())) return;
      this.#openRtc(link, attempt);
      this.#step(link, async (rtc) => this.#signal(link, attempt, 'answer', await rtc.answer(text)));
    } else if (attempt === link.attempt && kind === 'answer') {
      this.#step(link, (rtc) => rtc.accept(text));
    } else if (attempt === link.attempt) {
      // One candidate that this end can't use says nothing of the others.
      this.#step(link, (rtc) => Promise.allSettled([rtc.addCandidate(text)]));
    }
  }

  check(nowMs: number): void {
    for (const link of this.#links.values()) {
      if (link.rtc) link.monitor.check(nowMs, QUIET_MS.racing);
      if (link.monitor.up) link.workedAtMs = nowMs;
      if (this.#config.address > link.address || nowMs - link.workedAtMs <= (link.rtc ? REOPEN_MS : link.retryMs))
        continue;
      link.retryMs = Math.min(2 * link.retryMs, REOPEN_MS);
      this.#offer(link);
    }
  }

  #offer(link: PeerLink): void {
    const attempt = ++this.#lastAttempt;
    this.#openRtc(link, attempt);
    this.#step(link, async (rtc) => this.#signal(link, attempt, 'offer', await rtc.offer()));
  }

  #openRtc(link: PeerLink, attempt: number): void {
    closeRtc(link);
    const packets = new TokenBucket(PACKETS.perS, PACKETS.burstS);
    link.attempt = attempt;
    link.steps = Promise.resolve();
    link.workedAtMs = this.#platform.now();
    link.rtc = tryCreateRtc(this.#platform, {
      to: 'peer',
      iceServers: this.#config.iceServers,
      onCandidate: (line) => this.#step(link, async () => this.#signal(link, attempt, 'candidate', line)),
      onOpen: () => link.monitor.ask(this.#platform.now()),
      onPacket: (bytes) => {
        const nowMs = this.#platform.now();
        if (bytes.length > MAX_DATAGRAM_BYTES || !packets.spend(1, nowMs)) closeRtc(link);
        else if (!link.monitor.receive(bytes, nowMs)) this.#wiring.onPacket(link.address, bytes, nowMs);
      },
      onClose: () => closeRtc(link),
    });
  }

  /** A step that fails closes the connection, and leaves the pair on the relay. */
  #step(link: PeerLink, run: (rtc: RtcConnection) => Promise<unknown>): void {
    const { rtc } = link;
    if (rtc)
      link.steps = link.steps.then(() => link.rtc === rtc && run(rtc)).catch(() => link.rtc === rtc && closeRtc(link));
  }

  #signal(link: PeerLink, attempt: number, kind: Signal['kind'], text: string): void {
    if (this.#links.get(link.address) === link) this.#wiring.signal({ peer: link.address, attempt, kind, text });
  }
}

function closeRtc(link: PeerLink): void {
  link.rtc?.close();
  link.rtc = null;
  link.monitor.up = false;
}
