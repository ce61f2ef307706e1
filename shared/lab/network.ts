import { Random } from '../math/random.ts';
import { SERVER } from '../net/outgoing.ts';
import { earliestMs, Link } from './link.ts';
import type { Scenario } from './scenario.ts';
import { type Path, Stream } from './stream.ts';
import type { VirtualTime } from './virtual-time.ts';

/** What a packet costs on the wire beyond its payload, as measured on real sockets. */
export const HEADER_BYTES = { udp: 101, ws: 58 } as const;
export type Transport = keyof typeof HEADER_BYTES;

/** A scenario's links, carrying packets in virtual time. Players are known by their indexes, and the server as `SERVER`. */
export class Network {
  /** By player, with headers and retransmissions. */
  readonly traffic: { upBytes: number; downBytes: number }[];
  /** All that the server has sent, counted in the same way. */
  serverBytes = 0;
  readonly #time: VirtualTime;
  readonly #routes = new Map<number, { links: Link[]; streams: Partial<Record<Transport, Stream>> }>();

  constructor(time: VirtualTime, { players, between }: Scenario, seed: number) {
    const random = new Random(seed);
    const access = players.map(({ up, down }) => ({
      up: new Link(up, random.seed()),
      down: new Link(down, random.seed()),
    }));
    const add = (from: number, to: number, links: Link[]) =>
      this.#routes.set(routeKey(from, to), { links, streams: {} });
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
    this.#carry(from, to, payloadBytes + HEADER_BYTES.udp, true, deliver);
  }

  /** A message on the pair's WebSocket, or on their reliable data channel. */
  stream(from: number, to: number, transport: Transport, payloadBytes: number, deliver: () => void): void {
    const { streams } = this.#route(from, to);
    const out: Path = (bytes, arrive) => this.#carry(from, to, bytes, true, arrive);
    // Acknowledgements mostly ride on other packets, so they are not counted.
    const back: Path = (bytes, arrive) => this.#carry(to, from, bytes, false, arrive);
    streams[transport] ??= new Stream(this.#time, out, back);
    streams[transport].send(payloadBytes + HEADER_BYTES[transport], deliver);
  }

  #route(from: number, to: number) {
    const route = this.#routes.get(routeKey(from, to));
    if (!route) throw new RangeError(`The scenario has no route from ${from} to ${to}`);
    return route;
  }

  #carry(from: number, to: number, bytes: number, counted: boolean, arrive: () => void): void {
    const time = this.#time;
    const { links } = this.#route(from, to);
    if (counted && from === SERVER) this.serverBytes += bytes;
    else if (counted) this.traffic[from].upBytes += bytes;
    const hop = (index: number, atMs: number) => {
      if (index === links.length) {
        if (counted && to !== SERVER) this.traffic[to].downBytes += bytes;
        time.at(atMs, arrive);
      } else if (links[index].hasQueue && atMs > time.nowMs) time.at(atMs, () => hop(index, atMs));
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
