// The address at which a player is told to find the UDP port. Not every browser resolves a name in an ICE candidate.
import { lookup, Resolver } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Settings } from '../config/settings.ts';

/** A name from a player is looked up off the thread pool, and not for long. */
const resolver = new Resolver({ timeout: 700, tries: 1 });

const isLoopback = (address: string) => address.startsWith('127.') || address === '::1';

/** `pageHost` is where the player says it reached the server, and `playerAddress` is where it really came from. */
export async function advertisedHosts(
  { host, publicHost }: Pick<Settings, 'host' | 'publicHost'>,
  pageHost: string,
  playerAddress: string,
  interfaces = networkInterfaces,
): Promise<string[]> {
  if (publicHost) return [await addressOf(publicHost, lookUpSetting)];
  const address = await addressOf(pageHost.replace(/^\[(.*)\]$/, '$1'), lookUpPageHost);
  if (isIP(address) && !isLoopback(address)) return [address];

  // Firefox makes no connection over loopback, and may not find a local name. So a player on this machine or on its own
  // network is also given its address there; nobody else learns that. A container's host is on the container's network.
  const player = playerAddress.replace(/^::ffff:/i, '');
  const own = Object.values(interfaces())
    .flatMap((entries) => entries ?? [])
    .filter(
      (entry) => entry.family === 'IPv4' && !entry.internal && [null, '0.0.0.0', '::', entry.address].includes(host),
    )
    .find((entry) => isWithin(entry.cidr, player) || (isLoopback(address) && isLoopback(player)));
  return own ? [address, own.address] : [address];
}

/** A name that the server can't find is passed on, since the player's machine may know it. */
async function addressOf(name: string, find: (name: string) => Promise<string>): Promise<string> {
  if (isIP(name)) return name;
  if (/(^|\.)localhost$/i.test(name)) return '127.0.0.1';
  const found = await find(name).catch(() => name);
  // A machine often knows its own name as loopback.
  return isLoopback(found) ? name : found;
}

async function lookUpSetting(name: string): Promise<string> {
  const { address } = await lookup(name, { order: 'ipv4first' });
  return address;
}

async function lookUpPageHost(name: string): Promise<string> {
  if (/\.local$/i.test(name)) return name;
  const [found] = await resolver.resolve4(name).catch(() => resolver.resolve6(name));
  return found;
}

function isWithin(cidr: string | null, address: string): boolean {
  if (!cidr) return false;
  const [base, bits] = cidr.split('/');
  const subnet = new BlockList();
  subnet.addSubnet(base, Number(bits));
  return subnet.check(address);
}
