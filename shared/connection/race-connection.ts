import { Peer } from '../netcode/peer.ts';
import { Predictor } from '../netcode/predictor.ts';
import { Kind, kindOf } from '../protocol/header.ts';
import { type Driver, type RaceClient, SERVER } from '../racing/race-client.ts';
import type { FromRoom, MeshSeat } from '../room/messages.ts';
import { REPORT_EVERY_MS } from '../room/reports.ts';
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

/** A player's part in one race: a `RaceClient`, and the way of its packets to the server or to the peers. */
export class RaceConnection {
  readonly client: RaceClient;
  readonly #wiring: RaceConnectionWiring;
  readonly #peer: Peer | null;
  readonly #inward: Impairment;
  readonly #outward: Impairment;
  #mesh: Mesh | null = null;
  #reportAtMs = 0;
  #reportedFinal = false;

  constructor({ setup, slot, mesh }: FromRoom['race'], wiring: RaceConnectionWiring) {
    const { platform, driver, trouble } = wiring;
    const nowMs = platform.now();
    this.#wiring = wiring;
    this.#inward = new Impairment(trouble, nowMs);
    this.#outward = new Impairment(trouble, nowMs + 1);
    this.#peer = mesh && new Peer(setup, { address: mesh.address, driver, nowMs, rejoining: mesh.rejoining });
    this.client = this.#peer ?? new Predictor(setup, { slot, driver });
    if (mesh) this.joinMesh(mesh);
  }

  get paths(): PeerPath[] {
    return this.#mesh?.paths ?? [];
  }

  /** Also after a reconnection, when the others start their calls afresh. */
  joinMesh(seat: MeshSeat): void {
    const { platform, link } = this.#wiring;
    this.#mesh?.close();
    this.#mesh = new Mesh(platform, this.client.setup.heat, seat, {
      signal: (signal) => link()?.tell('signal', signal),
      relay: (bytes, reliable) => link()?.send(bytes, reliable),
      onPacket: (from, bytes, nowMs) => this.#receive(from, bytes, nowMs),
    });
    for (const address of seat.peers) this.#peer?.join(address);
    for (const address of seat.dropped) this.#peer?.drop(address);
    for (const address of seat.removed) this.#peer?.remove(address);
    this.#reportedFinal = false;
  }

  peerChanged({ address, change }: FromRoom['peer']): void {
    // A peer that has lost only the server keeps its direct path.
    if (change === 'join') this.#mesh?.add(address);
    if (change === 'remove') this.#mesh?.remove(address);
    this.#peer?.[change](address);
  }

  receiveSignal(signal: FromRoom['signal']): void {
    this.#mesh?.receiveSignal(signal);
  }

  receiveFromServer(bytes: Uint8Array, nowMs: number): void {
    if (this.#peer) this.#mesh?.receiveRelayed(bytes, nowMs);
    else this.#receive(SERVER, bytes, nowMs);
  }

  pump(nowMs: number): void {
    this.#inward.release(nowMs);
    this.#outward.release(nowMs);
    for (const { to, bytes, reliable } of this.client.advance(nowMs)) {
      this.#outward.pass(nowMs, reliable, () => {
        if (to === SERVER) this.#wiring.link()?.send(bytes, reliable);
        else this.#mesh?.send(to, bytes, reliable);
      });
    }
    if (this.#peer && this.client.slot !== null) this.#report(this.#peer, nowMs);
  }

  check(nowMs: number): void {
    this.#mesh?.check(nowMs);
  }

  close(): void {
    this.#mesh?.close();
    this.#mesh = null;
  }

  #receive(from: number, bytes: Uint8Array, nowMs: number): void {
    // The server sends its events once. Peers repair whatever they lose.
    const reliable = from === SERVER && kindOf(bytes) === Kind.events;
    this.#inward.pass(nowMs, reliable, (atMs) => this.client.receive(from, bytes, atMs));
  }

  #report(peer: Peer, nowMs: number): void {
    const { board, setup } = this.client;
    if (this.#reportedFinal || (!board.ended && nowMs < this.#reportAtMs)) return;
    this.#reportedFinal = board.ended;
    this.#reportAtMs = nowMs + REPORT_EVERY_MS;
    const results = board.results().sort((a, b) => a.slot - b.slot);
    const places = board
      .order((slot) => board.scores[slot].splitsMs.length)
      .map((slot) => ({
        slot,
        status: results[slot].status,
        timeMs: results[slot].timeMs,
        lapsMs: results[slot].lapsMs,
      }));
    this.#wiring.link()?.tell('report', { heat: setup.heat, final: board.ended, host: peer.isHost, places });
  }
}
