// Checks for faults that do not affect this visitor, but do affect the host or other players.
import type { DoctorFacts } from '../../shared/connection/doctor.ts';
import { type Evidence, type Finding, pageScope, SCOPE, scopeOf, WAITING } from './finding.ts';
import { isAnotherHost, staleHostAdvice } from './udp-checks.ts';

/** Whether the server can tell its players apart, as its limits and bans must. */
export function checkVisitor(evidence: Evidence, facts: DoctorFacts): Finding {
  const { visitor } = facts;
  const isLocal = pageScope(evidence) === SCOPE.machine;
  if (facts.untrustedProxy) {
    return {
      state: 'warn',
      found: `A proxy that the server does not trust makes every player look like ${visitor}, so they share one limit and one ban.`,
      fix: `If that proxy is yours, set \`CHICANE_TRUSTED_PROXY=${visitor}\`, and let nothing else reach TCP port ${facts.port}.`,
    };
  }
  if (facts.skippedProxy && !isLocal) {
    return {
      state: 'warn',
      found: 'The server expects a proxy, but your request either went round it or came without X-Forwarded-For.',
      fix:
        `Make the proxy send that header, and close TCP port ${facts.port} to all but the proxy: under Compose, set ` +
        '`TCP_BIND=127.0.0.1`. Otherwise a visitor from a trusted range can claim any address.',
    };
  }
  if (facts.sharedAddress) {
    const fix =
      'Docker Desktop and rootless containers hide every address: run the server outside them, or behind a proxy ' +
      'that is outside them. On Linux, give the Docker network IPv6. Until then, set `CHICANE_PASSWORD` to keep ' +
      'strangers out, and raise `CHICANE_MAX_SEATS_PER_ADDRESS` for a large group.';
    return {
      state: 'warn',
      found: `The server sees you as ${visitor}, which is its gateway. All who arrive that way share one limit, and none can be banned.`,
      fix: isLocal
        ? `Open this page on another device. If it has an address of its own, nothing is wrong. ${fix}`
        : fix,
    };
  }
  return { state: 'pass', found: `The server answers, and sees you as ${visitor}.` };
}

/** Whether others can get to the server: where it listens, and the link that it hands out. */
export function checkInvitation(evidence: Evidence, { loopbackOnly, publicUrl }: DoctorFacts): Finding {
  const { publicLink, pageUrl } = evidence;
  if (publicUrl !== null && publicLink === null) return WAITING;
  if (publicUrl !== null && publicLink !== 'works' && !isAnotherHost(evidence)) {
    const { port, protocol } = new URL(pageUrl);
    const fault = publicLink === 'fails' ? 'which does not lead to it from here' : `but you reached it at ${pageUrl}`;
    return {
      state: 'warn',
      found: `The server hands out the link ${publicUrl}, ${fault}.`,
      fix: `If players should come the way that you did, set \`CHICANE_PUBLIC_PORT=${port || (protocol === 'https:' ? 443 : 80)}\`.`,
    };
  }
  if (publicLink === 'fails') {
    return {
      state: 'warn',
      found: `The server hands out the link ${publicUrl}, which does not lead to it from here.`,
      fix: `See that its port is open, and is the one in \`CHICANE_PUBLIC_PORT\`. ${staleHostAdvice(evidence)}`,
    };
  }
  if (loopbackOnly) {
    return {
      state: 'warn',
      found: 'The server listens on loopback alone. Other machines reach it only through a proxy, and never by UDP.',
      fix: 'Unset `CHICANE_HOST`, or leave out `--host`.',
    };
  }
  if (publicUrl === null)
    return { state: 'pass', found: 'The server listens on the network, and sets no public link.' };
  if (scopeOf(new URL(publicUrl).hostname) === SCOPE.machine) {
    const fix = "Set `CHICANE_PUBLIC_HOST` to the machine's address, or unset it.";
    return {
      state: 'warn',
      found: `The server hands out the link ${publicUrl}, which works only on its machine.`,
      fix,
    };
  }
  if (publicLink === 'works') return { state: 'pass', found: `The link ${publicUrl} leads to the server.` };
  return { state: 'skipped', found: `The link ${publicUrl} could not be tried from this page. Open it to check.` };
}
