import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

const FLAGS = [
  // WebGL in software, for machines with no graphics card.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  // WebRTC to a server on loopback, with no multicast.
  '--allow-loopback-in-peer-connection',
  '--disable-features=WebRtcHideLocalIpsWithMdns',
  '--disable-quic',
  '--mute-audio',
];

/** `CHROMIUM` if it is set, else the first on the PATH. */
function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path =
    process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error('The browser tests need Chromium. Install it, or set CHROMIUM to its path.');
  return path;
}

export function launchChromium(extraFlags: string[] = []): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: [...FLAGS, ...extraFlags] });
}
