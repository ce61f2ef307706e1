// What a host sees at start-up: the links to hand out, and one of them as a QR code.
import { renderUnicodeCompact } from 'uqr';
import { listensOnLoopback, localUrl, networkUrls, publicUrl } from '../addresses.ts';
import { namesOf } from '../config/resolve.ts';
import type { Settings } from '../config/settings.ts';
import type { LoadedSettings } from '../config/sources.ts';

/** Scanners want a blank margin round the code. */
const QUIET_ZONE = 2;

/** `settings` holds the ports that were actually opened. */
export function banner({ settings, files, unapplied }: LoadedSettings, announcedUrl: string | null): string {
  const [local, network, shared] = [localUrl(settings), networkUrls(settings), publicUrl(settings)];
  const best = shared ?? network[0] ?? local;
  const rows = [
    ['On this machine', local],
    ...[...network, announcedUrl].map((url) => ['On your network', url]),
    ['For players', shared],
    ['Check the set-up', `${best}/doctor`],
    ['Admin', settings.adminToken && `${best}/admin`],
    ['Password', settings.password === null ? 'off: anyone who has the link can join' : 'on'],
    ['Settings from', files.join(' and ')],
  ];
  return [
    `${settings.name} is ready, on TCP port ${settings.port} and UDP port ${settings.udpPort}.`,
    '',
    ...rows.filter(([, text]) => text).map(([label, text]) => `  ${label?.padEnd(18)}${text}`),
    '',
    renderUnicodeCompact(best, { border: QUIET_ZONE }).replace(/^/gm, '  '),
    '',
    ...unapplied,
    ...adviceOnReach(settings, best !== local),
  ].join('\n');
}

function adviceOnReach(settings: Settings, hasLinkForFriends: boolean): string[] {
  if (listensOnLoopback(settings)) {
    return [`It listens on ${settings.host} alone. For other machines to reach it, unset ${namesOf('host')}.`];
  }
  return hasLinkForFriends
    ? []
    : [`For a link that friends can use, set ${namesOf('publicHost')} to this machine's address.`];
}
