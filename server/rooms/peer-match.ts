import { TokenBucket } from '../../shared/net/token-bucket.ts';
import { Kind, kindOf } from '../../shared/protocol/header.ts';
import { decodeRelay, encodeRelay } from '../../shared/protocol/relay.ts';
import { RaceCoordinator } from '../../shared/racing/peer/referee.ts';
import type { RaceSetup } from '../../shared/racing/rules/setup.ts';
import type { FromRoom, Signal } from '../../shared/room/messages.ts';
import type { Member } from '../../shared/room/view.ts';
import type { ClientConnection } from '../transport/client-connection.ts';
import type { Match, MatchRoom } from './match.ts';

const RELAY_BURST_S = 2;

/** Moves bytes and time between a room and its `RaceCoordinator`, and signals and relays between the peers. */
export class PeerMatch implements Match {
  readonly #room: MatchRoom;
  readonly #setup: RaceSetup;
  readonly #coordinator: RaceCoordinator;
  /** By member id. Reconnecting does not refill a budget. */
  readonly #relayBudgets = new Map<string, TokenBucket>();
  #finished = false;

  constructor(room: MatchRoom, setup: RaceSetup) {
    this.#room = room;
    this.#setup = setup;
    this.#coordinator = new RaceCoordinator(setup, performance.now());
  }

  begin(members: readonly Member[]): void {
    for (const member of members) this.#admit(member);
    for (const member of members) this.#invite(member);
    this.#run();
  }

  connect(member: Member): void {
    this.#admit(member);
    // The others hear first, so that each expects the newcomer's offer.
    this.#announce(member.id, 'join');
    this.#invite(member);
    this.#run();
  }

  disconnect(id: string): void {
    this.#coordinator.disconnect(id);
    this.#run();
  }

  remove(id: string): void {
    this.#announce(id, 'remove');
    this.#relayBudgets.delete(id);
    this.#coordinator.remove(id);
    this.#run();
  }

  receive(id: string, bytes: Uint8Array, nowMs: number): void {
    if (kindOf(bytes) === Kind.relay) {
      this.#relay(id, bytes, nowMs);
      return;
    }
    this.#coordinator.receive(id, bytes, nowMs);
    this.#run();
  }

  signal(id: string, signal: Signal): void {
    const sender = this.#coordinator.addresses.get(id);
    if (sender !== undefined) this.#connectionAt(signal.peer)?.tell('signal', { ...signal, peer: sender });
  }

  sweep(): void {
    this.#run();
  }

  standings(): number[] {
    return this.#coordinator.order();
  }

  rttMs(): null {
    return null;
  }

  onlyBotsRace(): false {
    return false;
  }

  end(): void {
    this.#coordinator.end();
    this.#run();
  }

  dispose(): void {
    this.#finished = true;
  }

  #run(): void {
    const coordinator = this.#coordinator;
    const nowMs = performance.now();
    const outgoing = coordinator.advance(nowMs);
    if (coordinator.dropped > 0) this.#room.context.counters.drop('malformed', coordinator.dropped);
    coordinator.dropped = 0;
    if (coordinator.board.ended && !this.#finished) {
      this.#finished = true;
      this.#room.finish(coordinator.board.results(), null);
    }
    for (const { to, bytes, reliable } of outgoing) this.#room.connections.get(to)?.send(bytes, reliable, nowMs);
  }

  /** The server writes the sender's address, so no peer can speak as another. */
  #relay(id: string, bytes: Uint8Array, nowMs: number): void {
    const { counters } = this.#room.context;
    const sender = this.#coordinator.addresses.get(id);
    const relayed = decodeRelay(this.#setup.heat, bytes);
    if (sender === undefined || !relayed || relayed.peer === sender) counters.drop('malformed');
    else if (!this.#relayBudgets.get(id)?.spend(bytes.length, nowMs)) counters.drop('relay-budget');
    else {
      const forwarded = encodeRelay(this.#setup.heat, { ...relayed, peer: sender });
      this.#connectionAt(relayed.peer)?.send(forwarded, relayed.reliable, nowMs);
    }
  }

  #admit({ id, slot }: Member): void {
    this.#coordinator.connect(id, slot);
    if (this.#relayBudgets.has(id)) return;
    this.#relayBudgets.set(id, new TokenBucket(this.#room.context.settings.maxRelayBytesPerS, RELAY_BURST_S));
  }

  #invite({ id, slot }: Member): void {
    const { addresses } = this.#coordinator;
    const address = addresses.get(id);
    if (address === undefined) return;
    const peers = [...addresses.values()].filter((other) => other !== address && this.#connectionAt(other));
    const mesh = { address, peers, iceServers: this.#room.context.settings.iceServers };
    this.#room.connections.get(id)?.tell('race', { setup: this.#setup, slot, mesh });
  }

  #announce(id: string, change: FromRoom['peer']['change']): void {
    const { addresses } = this.#coordinator;
    const address = addresses.get(id);
    if (address === undefined) return;
    for (const other of addresses.keys()) {
      if (other !== id) this.#room.connections.get(other)?.tell('peer', { address, change });
    }
  }

  #connectionAt(address: number): ClientConnection | undefined {
    const id = this.#coordinator.idAt(address);
    return id === undefined ? undefined : this.#room.connections.get(id);
  }
}
