import { Random } from '../math/random.ts';
import { SERVER } from '../net/outgoing.ts';
import { earliestMs, Link } from './link.ts';
import type { Scenario } from './scenario.ts';
import { type Path, Stream } from './stream.ts';
import type { VirtualTime } from './virtual-time.ts';
import { type Transport, WireEnd } from './wire-cost.ts';

interface Route {
  links: Link[];
  streams: Partial<Record<Transport, Stream>>;
  /** At the route's start. */
  ends: Record<Transport, WireEnd>;
}

/** A scenario's links, carrying packets in virtual time. Players are known by their indexes, and the server as `SERVER`. */
export class Network {
  /** By player, with headers, acknowledgements and retransmissions. */
  readonly traffic: { upBytes: number; downBytes: number }[];
  /** All that the server has sent, counted in the same way. */
  serverBytes = 0;
  readonly #time: VirtualTime;
  readonly #routes = new Map<number, Route>();

  constructor(time: VirtualTime, { players, between }: Scenario, seed: number) {
    const random = new Random(seed);
    const access = players.map(({ up, down }) => ({
      up: new Link(up, random.seed()),
      down: new Link(down, random.seed()),
    }));
    const add = (from: number, to: number, links: Link[]) => {
      // A lone acknowledgement is counted, but does not cross the links: nothing in the game waits for it.
      const onLoneAck = (bytes: number) => {
        this.#countSent(from, bytes);
        this.#countArrived(to, bytes);
      };
      const ends = { udp: new WireEnd('udp', onLoneAck), ws: new WireEnd('ws', onLoneAck) };
      this.#routes.set(routeKey(from, to), { links, streams: {}, ends });
    };
    this.#time = time;
    this.traffic = players.map(() => ({ upBytes: 0, downBytes: 0 }));
    for (const [from, { up, down }] of access.entries()) {
      add(from, SERVER, [up, new Link(players[from].server, random.seed())]);
      add(SERVER, from, [new Link(players[from].server, random.seed()), down]);
      for (const to of access.keys()) add(from, to, [up, new Link(between[from][to], random.seed()), access[to].down]);
    }
  }

  /** One datagram, which may be lost, doubled or overtaken. */
  send(from: number, to: number, payloadBytes: number, deliver: () => void): void {
    this.#transmit(from, to, 'udp', payloadBytes, deliver);
  }

  /** A message on the pair's WebSocket, or on their reliable data channel. */
  stream(from: number, to: number, transport: Transport, payloadBytes: number, deliver: () => void): void {
    const { streams } = this.#route(from, to);
    const out: Path = (bytes, arrive) => this.#transmit(from, to, transport, bytes, arrive);
    // These time the recovery from a loss. Their bytes are counted by `WireEnd`.
    const back: Path = (bytes, arrive) => this.#carry(this.#route(to, from), bytes, arrive);
    streams[transport] ??= new Stream(this.#time, out, back);
    streams[transport].send(payloadBytes, deliver);
  }

  /** Counts bytes each way between every other player and `hub`. They take no room on the links. */
  countUpkeep(hub: number, bytes: number): void {
    for (const player of this.traffic.keys()) {
      if (player === hub) continue;
      for (const end of [player, hub]) {
        this.#countSent(end, bytes);
        this.#countArrived(end, bytes);
      }
    }
  }

  #route(from: number, to: number): Route {
    const route = this.#routes.get(routeKey(from, to));
    if (!route) throw new RangeError(`The scenario has no route from ${from} to ${to}`);
    return route;
  }

  #countSent(from: number, bytes: number): void {
    if (from === SERVER) this.serverBytes += bytes;
    else this.traffic[from].upBytes += bytes;
  }

  #countArrived(to: number, bytes: number): void {
    if (to !== SERVER) this.traffic[to].downBytes += bytes;
  }

  #transmit(from: number, to: number, transport: Transport, payloadBytes: number, deliver: () => void): void {
    const route = this.#route(from, to);
    const receiver = this.#route(to, from).ends[transport];
    const bytes = route.ends[transport].send(payloadBytes, this.#time.nowMs);
    const packet = route.ends[transport].sentCount;
    this.#countSent(from, bytes);
    this.#carry(route, bytes, () => {
      this.#countArrived(to, bytes);
      receiver.noteArrival(packet, this.#time.nowMs);
      deliver();
    });
  }

  #carry({ links }: Route, bytes: number, arrive: () => void): void {
    const time = this.#time;
    const hop = (index: number, atMs: number) => {
      if (index === links.length) time.at(atMs, arrive);
      else if (links[index].hasQueue && atMs > time.nowMs) time.at(atMs, () => hop(index, atMs));
      else links[index].cross(bytes, atMs, (arrivalMs) => hop(index + 1, arrivalMs), delayOf(links, index));
    };
    hop(0, time.nowMs);
  }
}

/**
 * A link's part of its route's delay. A link with more jitter than delay would have to deliver before it sends, so
 * then the route's delay is shared out in proportion to the jitter. The total stays the same.
 */
function delayOf(links: readonly Link[], index: number): number {
  let [delayMs, jitterMs, isShort] = [0, 0, false];
  for (const { spec } of links) {
    delayMs += spec.delayMs;
    jitterMs += earliestMs(spec);
    isShort ||= spec.delayMs < earliestMs(spec);
  }
  return isShort ? (delayMs * earliestMs(links[index].spec)) / jitterMs : links[index].spec.delayMs;
}

const routeKey = (from: number, to: number): number => (from - SERVER) * 256 + to - SERVER;
