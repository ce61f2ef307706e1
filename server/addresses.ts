// Where this server can be reached.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { namesOf } from './config/resolve.ts';
import type { Settings } from './config/settings.ts';

const HTTPS_PORT = 443;
/** The networks of containers and virtual machines, on Linux and on Windows, which no friend is on. */
const VIRTUAL_INTERFACE = /^(docker|br-|virbr|vEthernet \((WSL|Default Switch)|VMware|VirtualBox)/;

export const IN_CONTAINER = ['/.dockerenv', '/run/.containerenv', '/run/secrets/kubernetes.io'].some(existsSync);

const bracketed = (host: string) => (isIPv6(host) ? `[${host}]` : host);

function link(host: string, port: number, pathPrefix: string): string {
  const scheme = port === HTTPS_PORT ? 'https' : 'http';
  return new URL(`${scheme}://${bracketed(host)}:${port}`).origin + pathPrefix;
}

function listensEverywhere(host: string | null): host is null | '0.0.0.0' | '::' {
  return host === null || host === '0.0.0.0' || host === '::';
}

/** If so, no other machine can connect, except through a proxy on this one. */
export function listensOnLoopback({ host }: Settings): boolean {
  return /^(127\.[\d.]+|::1|(.+\.)?localhost)$/i.test(host ?? '');
}

/** The link for this machine itself, which no proxy or router stands in front of. */
export function localUrl({ host, port, pathPrefix }: Settings): string {
  return `http://${listensEverywhere(host) ? 'localhost' : bracketed(host)}:${port}${pathPrefix}`;
}

export function publicUrl({ publicHost, publicPort, port, pathPrefix }: Settings): string | null {
  return publicHost === null ? null : link(publicHost, publicPort ?? port, pathPrefix);
}

/** What Colyseus hands to a player who asked another server for a seat. It has no scheme: the page's own is used. */
export function clusterAddress(settings: Settings): string {
  return String(publicUrl(settings)).replace(/^https?:\/\//, '');
}

/** Links for the local network. A container's own addresses are of no use to anyone outside it. */
export function networkUrls({ host, port, pathPrefix }: Settings): string[] {
  if (IN_CONTAINER) return [];
  return Object.entries(networkInterfaces())
    .flatMap(([name, addresses = []]) => (VIRTUAL_INTERFACE.test(name) ? [] : addresses))
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .filter(({ address }) => listensEverywhere(host) || address === host)
    .map(({ address }) => link(address, port, pathPrefix));
}

/**
 * Returns the TCP port to listen on, once it is known to be free. A cluster must be told it before anything listens,
 * and uWebSockets.js names no cause when it fails.
 */
export async function claimPort(settings: Settings): Promise<number> {
  const probe = createServer((socket) => socket.destroy());
  try {
    await once(probe.listen(settings.port, settings.host ?? undefined), 'listening');
  } catch (error) {
    throw explainBindError(error, settings, 'port');
  }
  const claimed = (probe.address() as AddressInfo).port;
  await once(probe.close(), 'close');
  return claimed;
}

/** Adds the fix to an error from opening a port. Any other error is returned as it is. */
export function explainBindError(error: unknown, settings: Settings, key: 'port' | 'udpPort'): unknown {
  const port = `${key === 'port' ? 'TCP' : 'UDP'} port ${settings[key]}`;
  const choose = `choose another with ${namesOf(key)}.`;
  const notHere =
    `${settings.host} is not an address of this machine. Unset ${namesOf('host')} to listen on all of them; ` +
    `the address that players use goes in ${namesOf('publicHost')}.`;
  const advice: Record<string, string> = {
    EADDRINUSE: `${port} is taken. Stop the program that has it, or ${choose}`,
    EACCES: `${port} is not open to this user: ${choose}`,
    EADDRNOTAVAIL: notHere,
    ENOTFOUND: notHere,
    EAI_AGAIN: notHere,
  };
  const message = advice[String((error as NodeJS.ErrnoException).code)];
  return message ? new Error(message, { cause: error }) : error;
}
