import proxyAddress from 'proxy-addr';
import type { Settings } from '../config/settings.ts';

const PRIVATE_RANGES = ['loopback', 'linklocal', 'uniquelocal'];

/** Gives the test of whether an address is one of the host's trusted proxies. */
export function trustsProxy({ trustedProxy }: Settings): (address: string) => boolean {
  const trusts = proxyAddress.compile(trustedProxy.flatMap((range) => (range === 'private' ? PRIVATE_RANGES : range)));
  return (address) => trusts(address, 0);
}
