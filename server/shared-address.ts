// Notices a visitor's address that is not the visitor's own. Docker Desktop, rootless containers, and Docker's proxy for
// IPv6 on an IPv4 network all open a connection of their own for each player, so that every player has one address.
import { existsSync, readFileSync } from 'node:fs';
import { BlockList, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { RequestHandler } from 'express';
import { IN_CONTAINER } from './addresses.ts';
import type { Log } from './log.ts';

/** The machine's side of Docker Desktop's virtual machine, which a container's routes don't show. */
const DOCKER_DESKTOP_GATEWAY = '192.168.65.1';

/** The next hops of the default routes, from the text of Linux's /proc/net/route and /proc/net/ipv6_route. */
function defaultGateways(ipv4Routes: string, ipv6Routes: string): string[] {
  const ipv4 = [...ipv4Routes.matchAll(/^\S+\s+0{8}\s+(?!0{8})(\w{8})\s/gm)];
  const ipv6 = [...ipv6Routes.matchAll(/^0{32} 00 0{32} 00 (?!0{32})(\w{32}) /gm)];
  return [
    ...ipv4.map(([, littleEndian]) => Buffer.from(littleEndian, 'hex').reverse().join('.')),
    ...ipv6.map(([, hex]) => hex.replace(/.{4}(?!$)/g, '$&:')),
  ];
}

const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

function findSharedAddresses(): BlockList {
  const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  const addresses = defaultGateways(read('/proc/net/route'), read('/proc/net/ipv6_route'));
  if (IN_CONTAINER) {
    // Rootless Podman forwards ports from the container's own address.
    const own = Object.values(networkInterfaces()).flatMap((entries = []) =>
      entries.filter((entry) => !entry.internal),
    );
    addresses.push(DOCKER_DESKTOP_GATEWAY, ...own.map(({ address }) => address));
  }
  const list = new BlockList();
  for (const address of addresses) list.addAddress(address, familyOf(address));
  return list;
}

const sharedAddresses = findSharedAddresses();

/** Whether this is the address of the gateway through which players arrive, and so not that of any one player. */
export function isSharedAddress(address: string): boolean {
  return sharedAddresses.check(address, familyOf(address));
}

/** Why this address must not be banned, or null if it may be. */
export function reasonNotToBan(address: string): string | null {
  if (!isSharedAddress(address)) return null;
  return (
    `${address.replace(/^::ffff:/, '')} is the gateway in front of this server, not that player's own address, so a ban ` +
    'would lock out everyone who arrives through it. Kick the player, or set a password. /doctor says how to mend it.'
  );
}

/** Warns in the log at the first request from such an address. */
export function warnOfSharedAddress(log: Log): RequestHandler {
  let warned = false;
  return ({ ip: address = '' }, _response, next) => {
    if (!warned && isSharedAddress(address)) {
      warned = true;
      log.warn({ address }, "players arrive from the gateway's address, so they share its limits and can't be banned");
    }
    next();
  };
}
