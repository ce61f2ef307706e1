// What a host sees at start-up: the links to hand out, and one of them as a QR code.
import { renderUnicodeCompact } from 'uqr';
import { localUrl, networkUrls, publicUrl } from '../addresses.ts';
import { namesOf } from '../config/resolve.ts';
import type { Settings } from '../config/settings.ts';

/** Scanners want a blank margin round the code. */
const QUIET_ZONE = 2;

/** `settings` holds the ports that were actually opened. */
export function banner(settings: Settings, announcedUrl: string | null): string {
  const [local, network, shared] = [localUrl(settings), networkUrls(settings), publicUrl(settings)];
  const best = shared ?? network[0] ?? local;
  const rows = [
    ['On this machine', local],
    ...[...network, announcedUrl].map((url) => ['On your network', url]),
    ['For players', shared],
    ['Check the set-up', `${best}/doctor`],
    ['Admin', settings.adminToken && `${best}/admin`],
  ];
  return [
    `${settings.name} is ready, on TCP port ${settings.port} and UDP port ${settings.udpPort}.`,
    '',
    ...rows.filter(([, url]) => url).map(([label, url]) => `  ${label?.padEnd(18)}${url}`),
    '',
    renderUnicodeCompact(best, { border: QUIET_ZONE }).replace(/^/gm, '  '),
    '',
    ...(best === local
      ? [`For a link that friends can use, set ${namesOf('publicHost')} to this machine's address.`]
      : []),
  ].join('\n');
}
