import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

const FLAGS = [
  // WebGL in software, for machines with no graphics card.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  // For the rest of the page, Chromium's own software drawing is far cheaper than an emulated graphics card.
  '--disable-gpu-compositing',
  '--disable-gpu-rasterization',
  // WebRTC to a server on loopback, with no multicast.
  '--allow-loopback-in-peer-connection',
  // The last three are the address bar's own pages, which cost each window more CPU than most tests do.
  '--disable-features=WebRtcHideLocalIpsWithMdns,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI',
  '--disable-quic',
  '--mute-audio',
];

/** `CHROMIUM` if it is set, else the first on the PATH. */
export function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path =
    process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error('The browser tests need Chromium. Install it, or set CHROMIUM to its path.');
  return path;
}

const pageErrors: string[] = [];

/** Throws if any page has had an uncaught error or rejection since the last call. */
export function assertNoPageErrors(): void {
  if (pageErrors.length > 0) throw new Error(`A page threw:\n${pageErrors.splice(0).join('\n')}`);
}

// Importing this file is enough to have every test checked. A script outside jest is checked when its browser closes.
globalThis.afterEach?.(assertNoPageErrors);

/** Every page of this browser is watched for uncaught errors, however it was opened. */
export async function launchChromium(extraFlags: string[] = [], executablePath = findChromium()): Promise<Browser> {
  const browser = await chromium.launch({ executablePath, args: [...FLAGS, ...extraFlags] });
  const [newContext, close] = [browser.newContext.bind(browser), browser.close.bind(browser)];
  browser.newContext = async (options) =>
    (await newContext(options)).on('weberror', (thrown) =>
      pageErrors.push(thrown.error().stack || String(thrown.error())),
    );
  browser.close = () => close().then(assertNoPageErrors);
  return browser;
}
