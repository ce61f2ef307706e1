// Walks the way that a player's connection takes, step by step, for the /doctor page.
import { decodeHeartbeat, encodeHeartbeat } from '../protocol/heartbeat.ts';
import { PACKET, type UdpAnswer } from '../room/messages.ts';
import { Refusal } from '../room/refusal.ts';
import { type Platform, pause, type RoomSocket, tryDial, within } from './platform.ts';
import { reserveSeat, takeSeat } from './seat.ts';
import { callServer } from './server-rtc.ts';

export interface PathQuality {
  /** The median. Null if nothing came back. */
  rttMs: number | null;
  lossPct: number;
}

/** Each part is null until its step is done, and stays null if an earlier one failed. */
export interface Diagnosis {
  /** Reason `unreachable`: the HTTP request failed. `no-websocket`: it worked, but the WebSocket did not. */
  webSocket: PathQuality | Refusal | null;
  /** Where the server says its UDP port is. */
  advertised: Omit<UdpAnswer, 'sdp'> | null;
  udp: PathQuality | 'blocked' | 'unsupported' | null;
}

const UDP_OPEN_LIMIT_MS = 5000;
/** Fifty heartbeats tell loss to the nearest 2%. They go at about the pace of a race's packets. */
const HEARTBEATS = 50;
const HEARTBEAT_GAP_MS = 20;
const LAST_ANSWER_LIMIT_MS = 1500;

/** Takes a few seconds, and needs no password. `onStep` is given the findings so far. */
export async function diagnose(platform: Platform, onStep?: (soFar: Diagnosis) => void): Promise<Diagnosis> {
  const diagnosis: Diagnosis = { webSocket: null, advertised: null, udp: null };
  const found = (part: Partial<Diagnosis>) => {
    Object.assign(diagnosis, part);
    onStep?.({ ...diagnosis });
  };
  let socket: RoomSocket;
  try {
    socket = await takeSeat(platform, await reserveSeat(platform, { to: 'doctor' }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    found({ webSocket: error });
    return diagnosis;
  }

  const survey = new Survey(platform);
  socket.onMessage('*', (_type, bytes) => survey.receive(bytes as Uint8Array));
  found({ webSocket: await survey.run((bytes) => socket.sendBytes(PACKET, bytes)) });
  found({ udp: await surveyUdp(platform, socket, (advertised) => found({ advertised })) });
  if (socket.connection.isOpen) void socket.leave();
  return diagnosis;
}

async function surveyUdp(
  platform: Platform,
  socket: RoomSocket,
  onAdvertised: (advertised: Diagnosis['advertised']) => void,
): Promise<Diagnosis['udp']> {
  const survey = new Survey(platform);
  let onOpen = () => {};
  const opened = new Promise<void>((resolve) => {
    onOpen = resolve;
  });
  const onPacket = (bytes: Uint8Array) => survey.receive(bytes);
  const call = tryDial(platform, { to: 'server', iceServers: [], onOpen, onPacket, onClose() {} });
  if (!call) return 'unsupported';
  const connecting = callServer(call, socket, platform.host).then(({ hosts, port, configured }) => {
    onAdvertised({ hosts, port, configured });
    return opened;
  });
  return within(platform, UDP_OPEN_LIMIT_MS, connecting)
    .then(
      () => survey.run((bytes) => call.send(bytes, false)),
      () => 'blocked' as const,
    )
    .finally(() => call.close());
}

/** Times a run of heartbeats, each stamped with its own number. */
class Survey {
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

  async run(send: (bytes: Uint8Array) => void): Promise<PathQuality> {
    for (let number = 0; number < HEARTBEATS; number++) {
      this.#sentAtMs.push(this.#platform.now());
      send(encodeHeartbeat({ answer: false, stampUs: number, rttMs: null }));
      await pause(this.#platform, HEARTBEAT_GAP_MS);
    }
    const giveUpAtMs = this.#platform.now() + LAST_ANSWER_LIMIT_MS;
    while (this.#roundTripsMs.size < HEARTBEATS && this.#platform.now() < giveUpAtMs) {
      await pause(this.#platform, HEARTBEAT_GAP_MS);
    }
    const sorted = [...this.#roundTripsMs.values()].sort((a, b) => a - b);
    return { rttMs: sorted[sorted.length >> 1] ?? null, lossPct: (100 * (HEARTBEATS - sorted.length)) / HEARTBEATS };
  }
}
