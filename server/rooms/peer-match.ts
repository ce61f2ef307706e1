import { TokenBucket } from '../../shared/net/token-bucket.ts';
import { decodeRelay, encodeRelay } from '../../shared/protocol/relay.ts';
import { MAX_PEERS, type RaceSetup } from '../../shared/racing/rules/setup.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import type { FromRoom, Signal, ToRoom } from '../../shared/room/messages.ts';
import { Reports } from '../../shared/room/reports.ts';
import type { Member } from '../../shared/room/view.ts';
import type { ClientConnection } from '../transport/client-connection.ts';
import type { Match, MatchRoom } from './match.ts';

const RELAY_BURST_S = 2;

interface MeshPlace {
  readonly id: string;
  readonly address: number;
  readonly relayBudget: TokenBucket;
  connected: boolean;
}

/** A race that the server does not simulate: it introduces the peers, relays for them, and hears their results. */
export class PeerMatch implements Match {
  readonly #room: MatchRoom;
  readonly #setup: RaceSetup;
  readonly #reports: Reports;
  readonly #byId = new Map<string, MeshPlace>();
  readonly #byAddress = new Map<number, MeshPlace>();
  #finished = false;

  constructor(room: MatchRoom, setup: RaceSetup) {
    this.#room = room;
    this.#setup = setup;
    this.#reports = new Reports(setup, buildTrack(setup.track).lengthM, performance.now());
  }

  begin(members: readonly Member[]): void {
    for (const member of members) this.#place(member);
    for (const member of members) this.#invite(member, false);
  }

  connect(member: Member): void {
    // The others hear first, so that each expects the newcomer's call.
    this.#announce(this.#place(member), 'join');
    this.#invite(member, true);
  }

  disconnect(id: string): void {
    const place = this.#byId.get(id);
    if (!place) return;
    place.connected = false;
    this.#announce(place, 'drop');
  }

  remove(id: string): void {
    const place = this.#byId.get(id);
    if (!place) return;
    this.#byId.delete(id);
    this.#byAddress.delete(place.address);
    this.#reports.forget(place.address);
    this.#announce(place, 'remove');
  }

  /** The sender's address is the server's word, so no peer can speak as another. */
  receive(id: string, bytes: Uint8Array, nowMs: number): void {
    const { counters } = this.#room.context;
    const sender = this.#byId.get(id);
    const relayed = decodeRelay(this.#setup.heat, bytes);
    if (!sender || !relayed || relayed.peer === sender.address) counters.drop('malformed');
    else if (!sender.relayBudget.spend(bytes.length, nowMs)) counters.drop('relay-budget');
    else {
      const forwarded = encodeRelay(this.#setup.heat, { ...relayed, peer: sender.address });
      this.#connectionAt(relayed.peer)?.send(forwarded, relayed.reliable, nowMs);
    }
  }

  signal(id: string, signal: Signal): void {
    const sender = this.#byId.get(id);
    if (sender) this.#connectionAt(signal.peer)?.tell('signal', { ...signal, peer: sender.address });
  }

  report(id: string, report: ToRoom['report']): void {
    const sender = this.#byId.get(id);
    const nowMs = performance.now();
    if (!sender || report.heat !== this.#setup.heat) return;
    if (this.#reports.add(sender.address, report, nowMs)) this.sweep(nowMs);
    else this.#room.context.counters.drop('malformed');
  }

  sweep(nowMs: number): void {
    if (this.#reports.isOver(nowMs)) this.end();
  }

  standings(): number[] {
    return this.#reports.results().map(({ slot }) => slot);
  }

  rttMs(): null {
    return null;
  }

  onlyBotsRace(): false {
    return false;
  }

  end(): void {
    if (this.#finished) return;
    this.#finished = true;
    this.#room.finish(this.#reports.results(), null);
  }

  dispose(): void {
    this.#finished = true;
  }

  #place({ id, slot }: Member): MeshPlace {
    let address = slot ?? MAX_PEERS;
    while (slot === null && this.#byAddress.has(address)) address++;
    const relayBudget = new TokenBucket(this.#room.context.settings.maxRelayBytesPerS, RELAY_BURST_S);
    const place = this.#byId.get(id) ?? { id, address, relayBudget, connected: true };
    place.connected = true;
    this.#byId.set(id, place);
    this.#byAddress.set(place.address, place);
    return place;
  }

  #invite({ id, slot }: Member, rejoining: boolean): void {
    const own = this.#byId.get(id);
    if (!own) return;
    const others = [...this.#byId.values()].filter((place) => place !== own);
    const mesh = {
      address: own.address,
      peers: others.filter((place) => place.connected).map((place) => place.address),
      dropped: others.filter((place) => !place.connected).map((place) => place.address),
      removed: [...this.#setup.entrants.keys()].filter((address) => !this.#byAddress.has(address)),
      rejoining,
      iceServers: this.#room.context.settings.iceServers,
    };
    this.#room.connections.get(id)?.tell('race', { setup: this.#setup, slot, mesh });
  }

  #announce({ address }: MeshPlace, change: FromRoom['peer']['change']): void {
    for (const other of this.#byAddress.keys()) {
      if (other !== address) this.#connectionAt(other)?.tell('peer', { address, change });
    }
  }

  #connectionAt(address: number): ClientConnection | undefined {
    const place = this.#byAddress.get(address);
    return place && this.#room.connections.get(place.id);
  }
}
