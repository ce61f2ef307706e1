// What the admin sees and does, on this server and on all the others that share its Redis.
import type { AdminRoom, AdminRooms } from '../../shared/room/http-api.ts';
import type { Cluster } from '../cluster.ts';
import type { RemoteServer } from '../colyseus/servers.ts';
import type { KeyHolder } from '../store/finished-race.ts';

/** What one server does for the admin, whichever server was asked. An action is false if it found nothing to act on. */
export interface AdminActions {
  rooms(): AdminRoom[];
  kick(playerId: string): boolean;
  nextTrack(code: string, track: string | null): boolean;
  endRace(code: string): boolean;
  startSession(code: string): boolean;
  /** Has a round's room read the store now. */
  refreshRound(code: string): Promise<boolean>;
  keyHolderOf(code: string, playerId: string): KeyHolder | false;
  addBan(address: string, name: string): Promise<boolean>;
  liftBan(address: string): Promise<boolean>;
  publishTrack(name: string, json: unknown): Promise<boolean>;
  removeTrack(name: string): Promise<boolean>;
}

type Method = keyof AdminActions;

/** Runs an action on one server. The answer is null if that is another server, and it fails or does not answer. */
export type Ask = <Name extends Method>(
  method: Name,
  ...args: Parameters<AdminActions[Name]>
) => Promise<Awaited<ReturnType<AdminActions[Name]>> | null>;

export interface ClusterView extends Omit<AdminRooms, 'rooms'> {
  rooms: { room: AdminRoom; ask: Ask }[];
  /** The other servers that answered. */
  others: { address: string; ask: Ask }[];
}

export class ClusterAdmin {
  readonly #local: AdminActions;
  readonly #cluster: Cluster | undefined;

  constructor(local: AdminActions, cluster: Cluster | undefined) {
    this.#local = local;
    this.#cluster = cluster;
    cluster?.answerWith((method, args) => this.#run(method, args));
  }

  /** Asks every server at once for its rooms. They come in the same order whichever server gathers them. */
  async view(): Promise<ClusterView> {
    const listed = this.#cluster ? await this.#cluster.otherServers() : [];
    const view: ClusterView = { rooms: [], others: [], servers: 0, unanswered: [], redisDown: listed === null };
    const gather = async (server: RemoteServer | null) => {
      const ask = this.#askerOf(server);
      const rooms = await ask('rooms');
      if (server && !rooms) view.unanswered.push(server.address);
      if (!rooms) return;
      view.servers++;
      view.rooms.push(...rooms.map((room) => ({ room, ask })));
      if (server) view.others.push({ address: server.address, ask });
    };
    await Promise.all([null, ...(listed ?? [])].map(gather));
    view.rooms.sort((a, b) => (a.room.server ?? '').localeCompare(b.room.server ?? ''));
    return view;
  }

  /** With null, this server is asked. */
  #askerOf(server: RemoteServer | null): Ask {
    const ask = async (method: Method, ...args: unknown[]) => {
      if (!server || !this.#cluster) return this.#run(method, args);
      return this.#cluster.call(server, method, args);
    };
    return ask as Ask;
  }

  #run(method: string, args: unknown[]): unknown {
    if (!Object.hasOwn(this.#local, method)) throw new Error(`This version has no admin action called ${method}.`);
    return Reflect.apply(this.#local[method as Method], this.#local, args);
  }
}
