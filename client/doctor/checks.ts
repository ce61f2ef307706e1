// Turns what the browser found into findings, each failure with the setting or the port that fixes it.
import type { DoctorFacts, PathQuality } from '../../shared/connection/doctor.ts';
import { Refusal } from '../../shared/room/refusal.ts';
import { type Evidence, type Finding, skipped, WAITING } from './finding.ts';
import { checkInvitation, checkVisitor } from './setup-checks.ts';
import { checkAddress, checkUdp, udpWorks } from './udp-checks.ts';

/** Past this, opponents' braking is seen noticeably late. */
const SLOW_RTT_MS = 150;
/** Each input is sent in several packets, so this much loss is not felt. */
const HARMLESS_LOSS_PCT = 4;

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
    Page: checkPage(evidence),
    WebSocket: checkWebSocket(evidence),
    'Advertised address': afterSocket(() => checkAddress(evidence)),
    UDP: afterSocket((facts) => checkUdp(evidence, facts)),
    'Round trip': onPathInUse(checkRoundTrip),
    Loss: onPathInUse(checkLoss),
    'Other players': afterSocket((facts) => checkInvitation(evidence, facts)),
  };
}

function checkPage(evidence: Evidence): Finding {
  const { page } = evidence;
  if (page === null) return WAITING;
  if (page instanceof Error) {
    const fix =
      'See that the server is running, and that a proxy passes on every path below this one, `api/` included. ' +
      'Under a path, set `CHICANE_PATH_PREFIX` to it.';
    return { state: 'fail', found: `The page loaded, but its API did not. ${page.message}`, fix };
  }
  return checkVisitor(evidence, page);
}

function checkWebSocket({ page, webSocket }: Evidence): Finding {
  if (page instanceof Error) return skipped('the API');
  if (page === null || webSocket === null) return WAITING;
  if (!(webSocket instanceof Refusal)) return { state: 'pass', found: 'It opens, and the server answers on it.' };
  const fixes: Partial<Record<Refusal['reason'], string>> = {
    'no-websocket':
      `Make the proxy pass the \`Upgrade\` and \`Connection\` headers, by HTTP/1.1, to TCP port ${page.port}. ` +
      'With Redis, check `CHICANE_PUBLIC_HOST` and `CHICANE_PUBLIC_PORT` too.',
    lost:
      'Something on the way cuts WebSockets: look at the timeouts and buffering of the proxy or CDN, and at the ' +
      "server's log. For the player: try without a VPN or a filtering antivirus.",
    unreachable: `Make the proxy pass POST requests to TCP port ${page.port}.`,
    'server-full': 'Raise `CHICANE_MAX_SEATS` and `CHICANE_MAX_ROOMS`.',
    'too-many-seats': 'Raise `CHICANE_MAX_SEATS_PER_ADDRESS`.',
    'too-many-rooms': 'Raise `CHICANE_MAX_ROOMS_PER_ADDRESS`.',
    banned: `Lift the ban on ${page.visitor} on the admin page.`,
    unavailable: page.redisDown ? 'Start the Redis that `CHICANE_REDIS_URL` names.' : "See the server's log.",
  };
  const found = webSocket.reason === 'lost' ? 'It opened, but then closed or fell silent.' : webSocket.message;
  return { state: 'fail', found, fix: fixes[webSocket.reason] };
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

/** Sums up the findings in one sentence. */
export function verdict(all: Record<string, Finding>): Finding {
  const states = Object.values(all).map(({ state }) => state);
  if (states.includes('waiting')) return WAITING;
  if (all.WebSocket.state !== 'pass') return { state: 'fail', found: 'You cannot race from here yet.' };
  if (all.UDP.state !== 'pass') return { state: 'warn', found: 'You can race, but only by WebSocket.' };
  if (all['Other players'].state === 'warn')
    return { state: 'warn', found: 'You can race, but others may not get in.' };
  if (states.includes('warn')) return { state: 'warn', found: 'You can race, though something could be better.' };
  return { state: 'pass', found: 'All is well. You are ready to race.' };
}
