// Announces the server by mDNS, so that it shows up in service browsers and answers to NAME.local.
import { Bonjour } from 'bonjour-service';
import type { Settings } from './config/settings.ts';
import type { Log } from './log.ts';

const MAX_LABEL_BYTES = 63;

interface Announcement {
  url: string;
  withdraw(): Promise<void>;
}

export function announce({ name, port, pathPrefix }: Settings, log: Log): Announcement {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['chicane'];
  const label = words.join('-').slice(0, MAX_LABEL_BYTES);
  const host = `${label}.local`;
  const bonjour = new Bonjour({}, (err: Error) => log.warn({ err }, 'the mDNS announcement failed'));
  bonjour.publish({ name: label, type: 'http', host, port, txt: { path: `${pathPrefix}/` }, disableIPv6: true });
  return {
    url: `http://${host}:${port}${pathPrefix}`,
    withdraw: () => new Promise((resolve) => bonjour.unpublishAll(() => bonjour.destroy(resolve))),
  };
}
