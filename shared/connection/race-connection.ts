import { CLIENT_SERVER, PEER_TO_PEER } from '../engine/topologies/topology.ts';
import { SERVER } from '../net/outgoing.ts';
import { Kind, kindOf } from '../protocol/header.ts';
import type { Driver } from '../racing/frame.ts';
import { RaceClient } from '../racing/race-client.ts';
import type { FromRoom, MeshConfig } from '../room/messages.ts';
import { type AddedTrouble, Impairment } from './impairment.ts';
import { Mesh, type PeerPath } from './mesh.ts';
import type { Platform } from './platform.ts';
import type { ServerLink } from './server-link.ts';

interface RaceConnectionWiring {
  platform: Platform;
  driver: Driver;
  trouble: AddedTrouble;
  /** Null while reconnecting. */
  link(): ServerLink | null;
}

/** A player's part in one race: a `RaceClient`, and the route that its packets take to the server or to the peers. */
export class RaceConnection {
  readonly client: RaceClient;
  readonly #wiring: RaceConnectionWiring;
  readonly #inward: Impairment;
  readonly #outward: Impairment;
  #mesh: Mesh | null = null;

  constructor({ setup, slot, mesh }: FromRoom['race'], wiring: RaceConnectionWiring) {
    const { platform, driver, trouble } = wiring;
    const nowMs = platform.now();
    this.#wiring = wiring;
    this.#inward = new Impairment(trouble, nowMs);
    this.#outward = new Impairment(trouble, nowMs + 1);
    this.client = new RaceClient(setup, {
      topology: mesh ? PEER_TO_PEER : CLIENT_SERVER,
      address: mesh?.address ?? slot,
      driver,
      sleptMs: platform.sleptMs,
    });
    if (mesh) this.joinMesh(mesh);
  }

  get paths(): PeerPath[] {
    return this.#mesh?.paths ?? [];
  }

  /** Also after a reconnection, when the others open their connections afresh. */
  joinMesh(config: MeshConfig): void {
    const { platform, link } = this.#wiring;
    this.#mesh?.close();
    this.#mesh = new Mesh(platform, this.client.setup.heat, config, {
      signal: (signal) => link()?.tell('signal', signal),
      relay: (bytes, reliable) => link()?.send(bytes, reliable),
      onPacket: (from, bytes, nowMs) => this.#receive(from, bytes, nowMs),
    });
  }

  peerChanged({ address, change }: FromRoom['peer']): void {
    if (change === 'join') this.#mesh?.add(address);
    else this.#mesh?.remove(address);
  }

  receiveSignal(signal: FromRoom['signal']): void {
    this.#mesh?.receiveSignal(signal);
  }

  receiveFromServer(bytes: Uint8Array, nowMs: number): void {
    if (kindOf(bytes) === Kind.relay) this.#mesh?.receiveRelayed(bytes, nowMs);
    else this.#receive(SERVER, bytes, nowMs);
  }

  /** Returns when it next needs to run. */
  pump(nowMs: number): number {
    this.#inward.release(nowMs);
    this.#outward.release(nowMs);
    for (const { to, bytes, reliable } of this.client.advance(nowMs)) {
      this.#outward.pass(nowMs, reliable, () => {
        if (to === SERVER) this.#wiring.link()?.send(bytes, reliable);
        else this.#mesh?.send(to, bytes, reliable);
      });
    }
    return Math.min(this.client.nextRunAtMs, this.#inward.nextAtMs, this.#outward.nextAtMs);
  }

  check(nowMs: number): void {
    this.#mesh?.check(nowMs);
  }

  close(): void {
    this.#mesh?.close();
    this.#mesh = null;
  }

  #receive(from: number, bytes: Uint8Array, nowMs: number): void {
    // The server sends these once. Whatever is lost from a peer comes again by way of the room.
    const reliable = from === SERVER && (kindOf(bytes) === Kind.events || kindOf(bytes) === Kind.peerMessage);
    this.#inward.pass(nowMs, reliable, (atMs) => this.client.receive(from, bytes, atMs));
  }
}
