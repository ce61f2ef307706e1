import type { Diagnosis, DoctorFacts } from '../../shared/connection/doctor.ts';

export interface Finding {
  state: 'waiting' | 'pass' | 'warn' | 'fail' | 'skipped';
  found: string;
  /** Advice for the host, unless it says otherwise. `Backticks` mark what is to be typed. */
  fix?: string;
}

export interface Evidence extends Diagnosis {
  page: DoctorFacts | Error | null;
  /** The game's link as this browser reached it, with no trailing slash. */
  pageUrl: string;
  /** Whether the link that the server hands out leads to it. An HTTPS page may not try an HTTP link. */
  publicLink: 'works' | 'fails' | 'untried' | null;
  isFirefox: boolean;
}

export const WAITING: Finding = { state: 'waiting', found: 'Checking…' };
export const skipped = (needed: string): Finding => ({ state: 'skipped', found: `Not checked: it needs ${needed}.` });

const LOOPBACK = /^((.+\.)?localhost|127\.[\d.]+|\[?::1\]?|0\.0\.0\.0)$/;
const PRIVATE = /^((10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.[\d.]+|\[?f[cde][\da-f]{2}:.*|.*\.local)$/;

/** From how far away an address works, in rising order. */
export const SCOPE = { machine: 0, network: 1, internet: 2 } as const;

export function scopeOf(host: string): number {
  if (LOOPBACK.test(host)) return SCOPE.machine;
  return PRIVATE.test(host) ? SCOPE.network : SCOPE.internet;
}

export const pageScope = ({ pageUrl }: Evidence) => scopeOf(new URL(pageUrl).hostname);
