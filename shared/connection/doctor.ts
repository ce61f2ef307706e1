// Tries each step of a player's connection in turn, for the /doctor page.
import { decodeHeartbeat, encodeHeartbeat } from '../protocol/heartbeat.ts';
import { PACKET, type UdpAnswer } from '../room/messages.ts';
import { Refusal, reasonOfClose } from '../room/refusal.ts';
import { type Platform, pause, type RoomSocket, tryCreateRtc, within } from './platform.ts';
import { reserveSeat, takeSeat } from './seat.ts';
import { connectToServer } from './server-rtc.ts';

/** The answer to `GET /api/doctor`. */
export interface DoctorFacts {
  /** The address by which the server limits and bans this visitor. */
  visitor: string;
  /** The request was forwarded by a proxy that the server does not trust. `visitor` is then that proxy. */
  untrustedProxy: boolean;
  /** The server trusts a proxy, but no proxy named this visitor. */
  skippedProxy: boolean;
  /** `visitor` is the server's gateway, and so the address of other players too. */
  sharedAddress: boolean;
  loopbackOnly: boolean;
  /** The link that the server hands out, if it has a public host. */
  publicUrl: string | null;
  /** The ports that the server listens on, before any mapping. */
  port: number;
  udpPort: number;
  redisDown: boolean;
}

export interface PathQuality {
  /** The median. Null if nothing came back. */
  rttMs: number | null;
  lossPct: number;
}

type UdpAddress = Pick<UdpAnswer, 'hosts' | 'port'>;

/** Each part is null until its step is done, and stays null if an earlier one failed. */
export interface Diagnosis {
  /**
   * Reason `unreachable`: the HTTP request failed. `no-websocket`: it worked, but no WebSocket opened. `lost`: one opened,
   * but closed or fell silent before the last step was done.
   */
  webSocket: PathQuality | Refusal | null;
  /** Where the server says its UDP port is. */
  advertised: Omit<UdpAnswer, 'sdp'> | null;
  udp: PathQuality | 'blocked' | 'unsupported' | null;
  /** Where the UDP port was found instead, if it is not where the server says. */
  answersAt?: UdpAddress;
}

const UDP_OPEN_LIMIT_MS = 5000;
const OTHER_ADDRESS_LIMIT_MS = 3000;
/** Fifty heartbeats tell loss to the nearest 2%. They go at about the pace of a race's packets. */
const HEARTBEATS = 50;
const HEARTBEAT_GAP_MS = 20;
const UDP_ANSWER_LIMIT_MS = 1500;
/** A WebSocket loses nothing, but on a bad link TCP may need several retransmissions. */
const WEBSOCKET_ANSWER_LIMIT_MS = 5000;

/**
 * Takes a few seconds, and needs no password. `onStep` is given the findings so far. With `listeningUdpPort`, a port
 * that is not at the advertised address is looked for where it would be without the public host and port.
 */
export async function diagnose(
  platform: Platform,
  onStep?: (soFar: Diagnosis) => void,
  listeningUdpPort?: number,
): Promise<Diagnosis> {
  const diagnosis: Diagnosis = { webSocket: null, advertised: null, udp: null };
  const found = (part: Partial<Diagnosis>) => {
    Object.assign(diagnosis, part);
    onStep?.({ ...diagnosis });
  };
  let socket: RoomSocket | undefined;
  try {
    socket = await takeSeat(platform, await reserveSeat(platform, { to: 'doctor' }));
    const measureWebSocket = webSocketMeter(platform, socket);
    found({ webSocket: await measureWebSocket(HEARTBEATS) });

    const udp = await measureUdp(platform, socket, UDP_OPEN_LIMIT_MS, HEARTBEATS, (advertised) => {
      found({ advertised });
      return advertised;
    });
    const { advertised } = diagnosis;
    const answersAt =
      udp === 'blocked' && advertised && listeningUdpPort
        ? await findUdpPort(platform, socket, otherAddresses(advertised, platform.serverHost, listeningUdpPort))
        : undefined;
    // UDP is set up over the WebSocket, so one that has died since would pass for a firewall.
    await measureWebSocket(1);
    found({ udp, answersAt });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    found({ webSocket: error });
  } finally {
    if (socket?.connection.isOpen) void socket.leave();
  }
  return diagnosis;
}

/** Whether `other` reaches the same server as `known`: only then can it take a seat that `known` has reserved. */
export async function leadsToServer(known: Platform, other: Platform): Promise<boolean> {
  const socket = await takeSeat(other, await reserveSeat(known, { to: 'doctor' })).catch(() => null);
  void socket?.leave();
  return socket !== null;
}

/** The function that it returns rejects with a `Refusal` if the socket has closed, or does not answer every heartbeat. */
function webSocketMeter(platform: Platform, socket: RoomSocket): (heartbeats: number) => Promise<PathQuality> {
  let run = new HeartbeatRun(platform);
  let closeCode: number | null = null;
  socket.onMessage('*', (_type, bytes) => run.receive(bytes as Uint8Array));
  socket.onLeave((code) => {
    closeCode = code;
  });
  return async (heartbeats) => {
    run = new HeartbeatRun(platform);
    const send = (bytes: Uint8Array) => closeCode === null && socket.sendBytes(PACKET, bytes);
    const quality = await run.measure(heartbeats, send, () => (closeCode === null ? WEBSOCKET_ANSWER_LIMIT_MS : 0));
    if (closeCode !== null) throw new Refusal(reasonOfClose(closeCode) ?? 'lost');
    if (quality.lossPct > 0) throw new Refusal('lost');
    return quality;
  };
}

/** `aim` is given the advertised address, and returns the one to try. */
async function measureUdp(
  platform: Platform,
  socket: RoomSocket,
  openLimitMs: number,
  heartbeats: number,
  aim: (advertised: Omit<UdpAnswer, 'sdp'>) => UdpAddress,
): Promise<NonNullable<Diagnosis['udp']>> {
  const run = new HeartbeatRun(platform);
  let onOpen = () => {};
  const opened = new Promise<void>((resolve) => {
    onOpen = resolve;
  });
  const onPacket = (bytes: Uint8Array) => run.receive(bytes);
  const connection = tryCreateRtc(platform, { to: 'server', iceServers: [], onOpen, onPacket, onClose() {} });
  if (!connection) return 'unsupported';
  const connecting = connectToServer(connection, socket, platform.serverHost, ({ sdp: _, ...advertised }) =>
    aim(advertised),
  );
  return within(platform, openLimitMs, Promise.all([connecting, opened]))
    .then(
      () =>
        run.measure(
          heartbeats,
          (bytes) => connection.send(bytes, false),
          () => UDP_ANSWER_LIMIT_MS,
        ),
      () => 'blocked' as const,
    )
    .finally(() => connection.close());
}

/** The advertised address without the public port, and then without the public host too. */
function otherAddresses(advertised: Omit<UdpAnswer, 'sdp'>, pageHost: string, port: number): UdpAddress[] {
  const host = pageHost === 'localhost' ? '127.0.0.1' : pageHost.replace(/^\[(.*)\]$/, '$1');
  return [
    ...(advertised.port === port ? [] : [{ hosts: advertised.hosts, port }]),
    ...(advertised.configured && !advertised.hosts.includes(host) ? [{ hosts: [host], port }] : []),
  ];
}

async function findUdpPort(platform: Platform, socket: RoomSocket, addresses: UdpAddress[]) {
  for (const address of addresses) {
    if (typeof (await measureUdp(platform, socket, OTHER_ADDRESS_LIMIT_MS, 1, () => address)) === 'object')
      return address;
  }
  return undefined;
}

/** Times a run of heartbeats, each stamped with its own number. */
class HeartbeatRun {
  readonly #platform: Platform;
  readonly #sentAtMs: number[] = [];
  readonly #roundTripsMs = new Map<number, number>();

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  receive(bytes: Uint8Array): void {
    const number = decodeHeartbeat(bytes)?.stampUs ?? Infinity;
    if (number < this.#sentAtMs.length) this.#roundTripsMs.set(number, this.#platform.now() - this.#sentAtMs[number]);
  }

  /** `waitMs` says how long the last answers are still worth waiting for. */
  async measure(heartbeats: number, send: (bytes: Uint8Array) => void, waitMs: () => number): Promise<PathQuality> {
    for (let number = 0; number < heartbeats; number++) {
      this.#sentAtMs.push(this.#platform.now());
      send(encodeHeartbeat({ answer: false, stampUs: number, rttMs: null }));
      await pause(this.#platform, HEARTBEAT_GAP_MS);
    }
    const lastSentAtMs = this.#platform.now();
    while (this.#roundTripsMs.size < heartbeats && this.#platform.now() < lastSentAtMs + waitMs()) {
      await pause(this.#platform, HEARTBEAT_GAP_MS);
    }
    const sorted = [...this.#roundTripsMs.values()].sort((a, b) => a - b);
    return { rttMs: sorted[sorted.length >> 1] ?? null, lossPct: (100 * (heartbeats - sorted.length)) / heartbeats };
  }
}
