import { Mesh } from '../connection/mesh.ts';
import type { Platform } from '../connection/platform.ts';
import type { ServerLink } from '../connection/server-link.ts';
import { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply } from '../protocol/probe.ts';
import { TICK_MS } from '../racing/sim/time.ts';
import type { Signal } from '../room/messages.ts';
import type { Measurements, SurveyView } from './messages.ts';
import { PathMeter } from './path-meter.ts';

/** The server is probed at every tick, as it is sent a race's inputs. */
export const SERVER_PROBE_MS = TICK_MS;
/** With the answers to the peer's own probes, that makes 30 packets a second each way, as a race's telemetry does. */
const TICKS_PER_PEER_PROBE = 4;
/** A survey's packets belong to no match. */
const NO_MATCH = 0;

/** The reply to a probe, or null for any other packet. A survey needs only the id, and none of the clock's fields. */
export function answerToProbe(bytes: Uint8Array): Uint8Array | null {
  const id = decodeProbe(bytes);
  return id === null ? null : encodeProbeReply(NO_MATCH, { id, arrivedAtMs: 0, heldMs: 0 });
}

/** One page's part in one run: it probes the server and every peer, over the connections that a race would use. */
export class SurveyProber {
  readonly run: number;
  readonly #link: ServerLink;
  /** Null for a player who shares no address: no connection to a peer is then made, and no address is gathered. */
  readonly #mesh: Mesh | null;
  /** By the channel that each probe left on. */
  readonly #server = { udp: new PathMeter(), ws: new PathMeter() };
  /** By address. */
  readonly #peers = new Map<number, PathMeter>();
  /** Also the id of the tick's probes. */
  #tick = 0;

  constructor(platform: Platform, link: ServerLink, { run, me, iceServers }: SurveyView) {
    const wiring = {
      signal: (signal: Signal) => link.tell('signal', signal),
      // A probe that the direct path cannot carry is lost.
      relay() {},
      onPacket: (from: number, bytes: Uint8Array, nowMs: number) => this.#receiveFromPeer(from, bytes, nowMs),
    };
    const config = { address: me.address, peers: [], iceServers };
    this.run = run;
    this.#link = link;
    this.#mesh = me.sharesAddress ? new Mesh(platform, NO_MATCH, config, wiring) : null;
  }

  /** Connects to those who have come, and forgets those who have gone. */
  followMembers({ members, me }: SurveyView): void {
    const mesh = this.#mesh;
    if (!mesh) return;
    const wanted = members.flatMap(({ address, sharesAddress }) =>
      sharesAddress && address !== me.address ? [address] : [],
    );
    for (const address of this.#peers.keys()) {
      if (wanted.includes(address)) continue;
      this.#peers.delete(address);
      mesh.remove(address);
    }
    for (const address of wanted) {
      if (this.#peers.has(address)) continue;
      this.#peers.set(address, new PathMeter());
      mesh.add(address);
    }
  }

  /** Call it every `SERVER_PROBE_MS`. */
  tick(nowMs: number): void {
    const id = this.#tick++;
    const probe = encodeProbe(NO_MATCH, id);
    this.#server[this.#link.transport].noteSent(id, nowMs);
    this.#link.send(probe, false);
    this.#mesh?.check(nowMs);
    for (const [index, { address, path }] of (this.#mesh?.paths ?? []).entries()) {
      const meter = this.#peers.get(address);
      // The time that a path takes to open is no loss, but an outage after that is.
      if (!meter || (id + index) % TICKS_PER_PEER_PROBE !== 0 || (path !== 'direct' && meter.sent === 0)) continue;
      meter.noteSent(id, nowMs);
      this.#mesh?.send(address, probe, false);
    }
  }

  receiveFromServer(bytes: Uint8Array, nowMs: number): void {
    const reply = decodeProbeReply(bytes);
    if (reply) for (const meter of Object.values(this.#server)) meter.noteAnswer(reply.id, nowMs);
  }

  receiveSignal(signal: Signal): void {
    this.#mesh?.receiveSignal(signal);
  }

  /** So far. The server's path is that of the channel which carried most probes. */
  measurements(nowMs: number): Measurements {
    const transport = this.#server.udp.sent >= this.#server.ws.sent ? 'udp' : 'ws';
    const peers = [...this.#peers].flatMap(([address, meter]) => {
      const path = meter.summary(nowMs);
      return path ? [{ address, path }] : [];
    });
    return { run: this.run, transport, server: this.#server[transport].summary(nowMs), peers };
  }

  close(): void {
    this.#mesh?.close();
  }

  #receiveFromPeer(from: number, bytes: Uint8Array, nowMs: number): void {
    const answer = answerToProbe(bytes);
    const reply = decodeProbeReply(bytes);
    if (answer) this.#mesh?.send(from, answer, false);
    else if (reply) this.#peers.get(from)?.noteAnswer(reply.id, nowMs);
  }
}
