// The findings on UDP. A firewall is blamed only when nothing else explains the silence.
import type { Diagnosis, DoctorFacts, PathQuality } from '../../shared/connection/doctor.ts';
import { addressOf } from '../../shared/connection/server-rtc.ts';
import { type Evidence, type Finding, pageScope, SCOPE, scopeOf, skipped, WAITING } from './finding.ts';

const SET_PUBLIC_HOST = "Set `CHICANE_PUBLIC_HOST` to the IP address at which players reach the server's machine.";

export function udpWorks(udp: Diagnosis['udp']): udp is PathQuality {
  return typeof udp === 'object' && udp?.rttMs != null;
}

export function checkAddress(evidence: Evidence): Finding {
  const { advertised, udp, answersAt, publicLink } = evidence;
  if (udp === null) return WAITING;
  if (udp === 'unsupported') return skipped('WebRTC');
  if (!advertised?.hosts[0]) {
    return { state: 'fail', found: 'The server named no address for UDP.', fix: SET_PUBLIC_HOST };
  }
  const source = advertised.configured ? 'from its settings' : 'where you got this page';
  const found = `The server tells you to send UDP to ${addressOf(advertised)}, ${source}.`;
  if (udpWorks(udp)) return { state: 'pass', found };

  if (answersAt) {
    const fix =
      answersAt.hosts[0] === advertised.hosts[0]
        ? `Unset \`CHICANE_PUBLIC_UDP_PORT\`, or forward UDP port ${advertised.port} to ${answersAt.port}.`
        : staleHostAdvice(evidence);
    return { state: 'fail', found: `${found} Nothing answers there, but it does at ${addressOf(answersAt)}.`, fix };
  }
  const scope = scopeOf(advertised.hosts[0]);
  if (scope < pageScope(evidence)) {
    const within = scope === SCOPE.machine ? "on the server's own machine" : "inside the server's network";
    return { state: 'fail', found: `${found} That address works only ${within}.`, fix: SET_PUBLIC_HOST };
  }
  if (advertised.configured && publicLink === 'fails' && isAnotherHost(evidence)) {
    return { state: 'warn', found: `${found} Neither UDP nor TCP answers there.`, fix: staleHostAdvice(evidence) };
  }
  return { state: 'pass', found };
}

/** Whether the public host is not the one from which this page came. */
export function isAnotherHost({ page, pageUrl }: Evidence): boolean {
  if (page instanceof Error || !page?.publicUrl) return false;
  return new URL(page.publicUrl).hostname !== new URL(pageUrl).hostname;
}

export function staleHostAdvice(evidence: Evidence): string {
  const advice = "If the machine's address has changed, correct `CHICANE_PUBLIC_HOST`, or unset it.";
  return pageScope(evidence) === SCOPE.internet
    ? advice
    : `${advice} Some routers can't reach their own public address from inside, so check from another network too.`;
}

export function checkUdp(evidence: Evidence, facts: DoctorFacts): Finding {
  const { udp } = evidence;
  if (udp === null) return WAITING;
  if (udpWorks(udp)) return { state: 'pass', found: 'Packets pass both ways, so races use it.' };
  if (udp === 'unsupported') {
    const fix = 'For the player: switch WebRTC on in this browser, or use another.';
    return { state: 'warn', found: 'This browser has no WebRTC, so it races by WebSocket.', fix };
  }
  const found = 'No packet came back. You can still race, by WebSocket, where each lost packet is felt as a stutter.';
  return { state: 'fail', found, fix: adviceOnSilence(evidence, facts) };
}

function adviceOnSilence(evidence: Evidence, { udpPort, loopbackOnly }: DoctorFacts): string {
  const { advertised, isFirefox } = evidence;
  if (checkAddress(evidence).state === 'fail') return 'Correct the advertised address, as described above.';
  const isToLoopback = advertised !== null && scopeOf(advertised.hosts[0]) === SCOPE.machine;
  if (loopbackOnly && (!isToLoopback || isFirefox)) {
    return "The server listens on loopback alone, which neither other machines' UDP nor Firefox's reaches. Unset `CHICANE_HOST`.";
  }
  if (isToLoopback && isFirefox) {
    return (
      "Firefox sends no WebRTC packets to localhost. Open this page at the machine's network address instead, or in " +
      'another browser. Players on other machines are not affected by this.'
    );
  }
  const publicPort = advertised?.port ?? udpPort;
  const mapping =
    publicPort === udpPort
      ? 'If it is mapped from another port, set `CHICANE_PUBLIC_UDP_PORT` to that one.'
      : `If nothing maps port ${publicPort} to it, correct \`CHICANE_PUBLIC_UDP_PORT\`.`;
  if (isToLoopback) {
    return `If the server is in a container, publish its UDP port: \`-p ${publicPort}:${udpPort}/udp\`. ${mapping}`;
  }
  return (
    `Open UDP port ${publicPort} in the firewall, and forward it to the server's UDP port ${udpPort}. ${mapping} ` +
    "If the page comes through a CDN or a tunnel, set `CHICANE_PUBLIC_HOST` to the machine's own address. " +
    'If it works for others, this network blocks UDP.'
  );
}
