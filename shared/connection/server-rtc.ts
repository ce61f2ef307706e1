import type { UdpAnswer, UdpOffer } from '../room/messages.ts';
import type { RoomSocket, RtcConnection } from './platform.ts';

/** The highest ICE priority of a host candidate (RFC 8445, 5.1.2). */
const TOP_PRIORITY = 2_130_706_431;

/** Offers a connection to the server, and aims it at the address that the server names, unless `aim` gives another. */
export async function connectToServer(
  rtc: RtcConnection,
  socket: RoomSocket,
  host: string,
  aim = (answer: UdpAnswer): Pick<UdpAnswer, 'hosts' | 'port'> => answer,
): Promise<UdpAnswer> {
  const offer: UdpOffer = { sdp: await rtc.offer(), host };
  const answer = (await socket.request('offer', offer)) as UdpAnswer | null;
  if (!answer) throw new Error('The server refused the offer');
  await rtc.accept(answer.sdp);
  const { hosts, port } = aim(answer);
  const lines = hosts.map(
    (address, index) => `candidate:${index + 1} 1 UDP ${TOP_PRIORITY - index} ${address} ${port} typ host`,
  );
  // A browser may refuse a name and take the address beside it.
  await Promise.allSettled(lines.map((line) => rtc.addCandidate(line)));
  return answer;
}

/** As an administrator would type it: `203.0.113.7:2568`. */
export function addressOf({ hosts: [host], port }: Pick<UdpAnswer, 'hosts' | 'port'>): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
