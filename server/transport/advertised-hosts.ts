// The address at which a player is told to find the UDP port. Not every browser looks a name up in a candidate.
import { lookup, Resolver } from 'node:dns/promises';
import { isIP } from 'node:net';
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
): Promise<string[]> {
  if (publicHost)
    return [await addressOf(publicHost, async (name) => (await lookup(name, { order: 'ipv4first' })).address)];
  const address = await addressOf(pageHost.replace(/^\[(.*)\]$/, '$1'), async (name) => {
    const [found] = await resolver.resolve4(name).catch(() => resolver.resolve6(name));
    // A machine often knows its own name as loopback.
    return isLoopback(found) ? name : found;
  });
  if (host !== null || !isLoopback(address) || !isLoopback(playerAddress)) return [address];
  // Firefox makes no call over loopback, so a player at the server's own machine is given its network address too.
  const lan = Object.values(networkInterfaces())
    .flat()
    .find((entry) => entry?.family === 'IPv4' && !entry.internal);
  return lan ? [address, lan.address] : [address];
}

/** A name that the server can't find is passed on, since the player's machine may know it. */
async function addressOf(name: string, find: (name: string) => Promise<string>): Promise<string> {
  if (isIP(name)) return name;
  return /(^|\.)localhost$/i.test(name) ? '127.0.0.1' : find(name).catch(() => name);
}
