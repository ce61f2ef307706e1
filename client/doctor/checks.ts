// Turns what the browser found into findings, each failure with the setting or the port that mends it.
import type { Diagnosis, PathQuality } from '../../shared/connection/doctor.ts';
import { addressOf } from '../../shared/connection/server-rtc.ts';
import type { DoctorFacts } from '../../shared/room/http-api.ts';
import { Refusal } from '../../shared/room/refusal.ts';

export interface Finding {
  state: 'waiting' | 'pass' | 'warn' | 'fail' | 'skipped';
  found: string;
  /** For the host, unless it says otherwise. `Backticks` mark what is to be typed. */
  fix?: string;
}

export interface Evidence extends Diagnosis {
  page: DoctorFacts | Error | null;
  /** The host in the address bar. */
  pageHost: string;
}

const WAITING: Finding = { state: 'waiting', found: 'Checking…' };
const skipped = (needed: string): Finding => ({ state: 'skipped', found: `Not checked: it needs ${needed}.` });

/** Past this, opponents' braking is seen noticeably late. */
const SLOW_RTT_MS = 150;
/** Inputs are repeated, so this much is not felt. */
const HARMLESS_LOSS_PCT = 4;

const LOOPBACK = /^(localhost|127\.[\d.]+|\[?::1\]?|0\.0\.0\.0)$/;
const PRIVATE = /^((10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.[\d.]+|\[?f[cde][\da-f]{2}:.*|.*\.local)$/;

/** 0 for this machine, 1 for its network, 2 for the internet. */
const reachOf = (host: string) => (LOOPBACK.test(host) ? 0 : PRIVATE.test(host) ? 1 : 2);

export function findings(evidence: Evidence): Record<string, Finding> {
  const { page, webSocket } = evidence;
  const afterSocket = (check: (facts: DoctorFacts, socket: PathQuality) => Finding): Finding => {
    if (page instanceof Error || webSocket instanceof Refusal) return skipped('the WebSocket');
    return page && webSocket ? check(page, webSocket) : WAITING;
  };
  const onPathInUse = (check: (quality: PathQuality, path: string) => Finding) =>
    afterSocket((_, socket) => {
      if (evidence.udp === null) return WAITING;
      return udpWorks(evidence.udp) ? check(evidence.udp, 'UDP') : check(socket, 'WebSocket');
    });
  return {
    Page: checkPage(page),
    WebSocket: checkWebSocket(evidence),
    'Advertised address': afterSocket(() => checkAddress(evidence)),
    UDP: afterSocket((facts) => checkUdp(evidence, facts)),
    'Round trip': onPathInUse(checkRoundTrip),
    Loss: onPathInUse(checkLoss),
  };
}

function udpWorks(udp: Diagnosis['udp']): udp is PathQuality {
  return typeof udp === 'object' && udp?.rttMs != null;
}

function checkPage(page: Evidence['page']): Finding {
  if (page === null) return WAITING;
  if (page instanceof Error) {
    const fix =
      'See that the server is running, and that a proxy passes on every path below this one, `api/` included. ' +
      'Under a path, set `CHICANE_PATH_PREFIX` to it.';
    return { state: 'fail', found: `The page loaded, but its API did not. ${page.message}`, fix };
  }
  if (!page.untrustedProxy) return { state: 'pass', found: `The server answers, and sees you as ${page.visitor}.` };
  return {
    state: 'warn',
    found: `A proxy that the server does not trust makes every player look like ${page.visitor}, so they share one limit and one ban.`,
    fix: `If that proxy is yours, set \`CHICANE_TRUSTED_PROXY=${page.visitor}\`.`,
  };
}

function checkWebSocket({ page, webSocket }: Evidence): Finding {
  if (page instanceof Error) return skipped('the API');
  if (page === null || webSocket === null) return WAITING;
  if (!(webSocket instanceof Refusal)) return { state: 'pass', found: 'It opens, and the server answers on it.' };
  const fixes: Partial<Record<Refusal['reason'], string>> = {
    'no-websocket':
      `Make the proxy pass the \`Upgrade\` and \`Connection\` headers, by HTTP/1.1, to TCP port ${page.port}. ` +
      'With Redis, check `CHICANE_PUBLIC_HOST` and `CHICANE_PUBLIC_PORT` too.',
    unreachable: `Make the proxy pass POST requests to TCP port ${page.port}.`,
    'server-full': 'Raise `CHICANE_MAX_SEATS` and `CHICANE_MAX_ROOMS`.',
    'too-many-seats': 'Raise `CHICANE_MAX_SEATS_PER_ADDRESS`.',
    'too-many-rooms': 'Raise `CHICANE_MAX_ROOMS_PER_ADDRESS`.',
    banned: `Lift the ban on ${page.visitor} on the admin page.`,
    unavailable: page.redisDown ? 'Start the Redis that `CHICANE_REDIS_URL` names.' : "See the server's log.",
  };
  return { state: 'fail', found: webSocket.message, fix: fixes[webSocket.reason] };
}

function checkAddress({ advertised, udp, pageHost }: Evidence): Finding {
  if (udp === null) return WAITING;
  if (udp === 'unsupported') return skipped('WebRTC');
  const fix = "Set `CHICANE_PUBLIC_HOST` to the IP address at which players reach the server's machine.";
  if (!advertised?.hosts[0]) return { state: 'fail', found: 'The server named no address for UDP.', fix };
  const source = advertised.configured ? 'from its settings' : 'where you got this page';
  const found = `The server tells you to send UDP to ${addressOf(advertised)}, ${source}.`;
  const reach = reachOf(advertised.hosts[0]);
  if (!udpWorks(udp) && reach < reachOf(pageHost)) {
    const within = reach === 0 ? "on the server's own machine" : "inside the server's network";
    return { state: 'fail', found: `${found} That address works only ${within}.`, fix };
  }
  return { state: 'pass', found };
}

function checkUdp({ udp, advertised }: Evidence, { udpPort }: DoctorFacts): Finding {
  if (udp === null) return WAITING;
  if (udpWorks(udp)) return { state: 'pass', found: 'Packets pass both ways, so races use it.' };
  if (udp === 'unsupported') {
    const fix = 'For the player: switch WebRTC on in this browser, or use another.';
    return { state: 'warn', found: 'This browser has no WebRTC, so it races by WebSocket.', fix };
  }
  const publicPort = advertised?.port ?? udpPort;
  return {
    state: 'fail',
    found: 'No packet came back. You can still race, by WebSocket, where each lost packet is felt as a stutter.',
    fix:
      `Open UDP port ${publicPort} in the firewall, and forward it to the server's UDP port ${udpPort}. ` +
      'If it is mapped from another port, set `CHICANE_PUBLIC_UDP_PORT` to that one. If the page comes through a CDN or ' +
      "a tunnel, set `CHICANE_PUBLIC_HOST` to the machine's own address. If it works for others, this network blocks UDP.",
  };
}

function checkRoundTrip({ rttMs }: PathQuality, path: string): Finding {
  if (rttMs === null) return { state: 'fail', found: 'Nothing came back.', fix: 'Check again on a steadier network.' };
  const found = `${rttMs.toFixed(rttMs < 10 ? 1 : 0)} ms by ${path}.`;
  if (rttMs <= SLOW_RTT_MS) return { state: 'pass', found };
  const fix =
    'For the player: pause downloads and switch off any VPN. For the host: move the server nearer, or raise ' +
    '`CHICANE_LAG_LIMIT_MS` if distant cars turn translucent.';
  return { state: 'warn', found, fix };
}

function checkLoss({ lossPct }: PathQuality, path: string): Finding {
  if (path !== 'UDP') return skipped('UDP, as a WebSocket turns loss into delay');
  const found = `${Math.round(lossPct)}% of packets were lost, there or back.`;
  if (lossPct <= HARMLESS_LOSS_PCT) return { state: 'pass', found };
  const fix =
    'For the player: use a cable, or move nearer to the Wi-Fi. If everyone loses packets, the uplink of the server ' +
    'is full: lower `CHICANE_SNAPSHOT_HZ` to 20.';
  return { state: 'warn', found, fix };
}

/** The whole in one sentence. */
export function verdict(all: Record<string, Finding>): Finding {
  const states = Object.values(all).map(({ state }) => state);
  if (states.includes('waiting')) return WAITING;
  if (all.WebSocket.state !== 'pass') return { state: 'fail', found: 'You cannot race from here yet.' };
  if (all.UDP.state !== 'pass') return { state: 'warn', found: 'You can race, but only by WebSocket.' };
  if (states.includes('warn')) return { state: 'warn', found: 'You can race, though something could be better.' };
  return { state: 'pass', found: 'All is well. You are ready to race.' };
}
