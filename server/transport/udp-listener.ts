import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RtcConnection, RtcOptions } from '../../shared/connection/platform.ts';
import type { UdpAnswer, UdpOffer } from '../../shared/room/messages.ts';
import type { Settings } from '../config/settings.ts';
import { advertisedHosts } from './advertised-hosts.ts';
import { type NativeConfig, NativeRtcConnection } from './native-rtc.ts';
import { cleanOffer, withoutCandidates } from './sdp.ts';

/** A datagram, a relay's header, and a little to spare. */
export const MAX_PACKET_BYTES = 1200;

/** The library mistakes a higher port for a negative number, so the system's own free ports won't do. */
const FREE_PORTS = { from: 20_000, below: 32_768, tries: 50 };

/** How `close` waits for the library to free the port. */
const RELEASE = { limitMs: 2000, pollMs: 10 };

type Handlers = Pick<RtcOptions, 'onPacket' | 'onClose'>;

/** The one UDP port on which every player's data channel arrives. */
export class UdpListener {
  /** Rejects with the error of `bind` if the port can't be had. */
  static async open(settings: Settings): Promise<UdpListener> {
    const address = settings.host === null ? undefined : (await lookup(settings.host, { order: 'ipv4first' })).address;
    const port = settings.udpPort === 0 ? await freePort(address) : await tryPort(settings.udpPort, address);
    const udpListener = new UdpListener(settings, port, address);
    await udpListener.#portHolder.offer();
    return udpListener;
  }

  readonly port: number;
  readonly #settings: Settings;
  readonly #config: NativeConfig;
  /** The library holds the port only while it has a connection; this one never connects, and keeps it between players. */
  readonly #portHolder: RtcConnection;

  private constructor(settings: Settings, port: number, bindAddress: string | undefined) {
    this.port = port;
    this.#settings = settings;
    this.#config = {
      ...(bindAddress && { bindAddress }),
      enableIceUdpMux: true,
      portRangeBegin: port,
      portRangeEnd: port,
      maxMessageSize: MAX_PACKET_BYTES,
    };
    this.#portHolder = this.accept({ onPacket() {}, onClose() {} });
  }

  accept(handlers: Handlers): NativeRtcConnection {
    return new NativeRtcConnection({ ...handlers, to: 'server', iceServers: [] }, this.#config);
  }

  /** Rejects if the offer is malformed. */
  async answer(connection: RtcConnection, offer: UdpOffer, playerAddress: string): Promise<UdpAnswer> {
    const { publicHost, publicUdpPort } = this.#settings;
    const cleaned = cleanOffer(offer.sdp);
    if (!cleaned) throw new Error('The offer does not describe a data channel');
    const sdp = withoutCandidates(await connection.answer(cleaned));
    const hosts = await advertisedHosts(this.#settings, offer.host, playerAddress);
    return { sdp, hosts, port: publicUdpPort ?? this.port, configured: publicHost !== null };
  }

  /** Resolves once the library's thread has let go of the port, which it does after the last connection is closed. */
  async close(): Promise<void> {
    this.#portHolder.close();
    const isFree = () => tryPort(this.port, this.#config.bindAddress).then(Boolean, () => false);
    const giveUpAtMs = performance.now() + RELEASE.limitMs;
    while (!(await isFree()) && performance.now() < giveUpAtMs) await sleep(RELEASE.pollMs);
  }
}

async function tryPort(port: number, address: string | undefined): Promise<number> {
  const socket = createSocket(address && isIPv6(address) ? 'udp6' : 'udp4');
  try {
    await once(socket.bind(port, address), 'listening');
    return port;
  } finally {
    await new Promise<void>((closed) => socket.close(closed));
  }
}

async function freePort(address: string | undefined): Promise<number> {
  for (let tries = 1; ; tries++) {
    try {
      return await tryPort(randomInt(FREE_PORTS.from, FREE_PORTS.below), address);
    } catch (error) {
      if (Object(error).code !== 'EADDRINUSE' || tries === FREE_PORTS.tries) throw error;
    }
  }
}
