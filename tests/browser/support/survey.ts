// Surveys three Chromiums twice, and prints what they showed as JSON. survey.test.ts runs it in a network namespace.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../support/scratch.ts';
import { startTestServer } from '../../support/server.ts';
import { findChromium, launchChromium } from './chromium.ts';
import { newPlayer, press, sees } from './player.ts';
import { addressOf } from './routed-network.ts';

const PASSWORD = 'pit lane';
const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 1, hasTouch: true, isMobile: true };
const DESKTOP = { viewport: { width: 1100, height: 700 }, deviceScaleFactor: 1 };
const RUN_LIMIT_MS = 120_000;

const rttsMs = JSON.parse(process.argv[2]);
const scratch = makeScratchFolder();
const router = fork(new URL('routed-network.ts', import.meta.url), [process.argv[2]]);
const [pids] = await once(router, 'message');
const cut = (isCut) =>
  router.send(rttsMs.map((row, a) => row.map((rttMs, b) => (isCut(a, b) || isCut(b, a) ? null : rttMs))));

function launchOn(host) {
  const path = join(scratch, `chromium-${host}`);
  writeFileSync(path, `#!/bin/sh\nexec nsenter -n -t ${pids[host]} '${findChromium()}' "$@"\n`, { mode: 0o755 });
  return launchChromium(['--no-proxy-server', '--disable-gpu'], path);
}

/** Runs in the page. Only a connection to a peer has a reliable channel. */
function countPeerConnections() {
  const { createDataChannel } = RTCPeerConnection.prototype;
  window.peerConnections = 0;
  RTCPeerConnection.prototype.createDataChannel = function (label, options) {
    if (label === 'reliable') window.peerConnections++;
    return createDataChannel.call(this, label, options);
  };
}

const region = (page, name) => page.getByRole('region', { name, exact: true });

async function enter(page, { password = PASSWORD, answer = 'Share it and join' } = {}) {
  await page.getByLabel('Server password').fill(password);
  await press(page, answer);
}

async function resultOn(page) {
  await region(page, 'Verdict').getByRole('status').waitFor({ timeout: RUN_LIMIT_MS });
  return page.evaluate(() => ({
    verdict: document.querySelector('.recommendation').textContent,
    findings: [...document.querySelectorAll('.findings p')].map((line) => line.textContent),
    arms: [...document.querySelectorAll('.choices code')].map((arm) => arm.textContent).sort(),
    forMe: [...document.querySelectorAll('.choices p:has(b)')].map((line) => line.textContent),
    paths: Object.fromEntries(
      [...document.querySelectorAll('tbody tr')].map(({ cells }) => [
        cells[0].textContent,
        cells[1].textContent.replace('\u00a0', ' '),
      ]),
    ),
    overflowPx: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  }));
}

const settings = {
  host: addressOf(0),
  password: PASSWORD,
  pathPrefix: '/race',
  clientFolder: process.env.CLIENT_FOLDER,
};
const server = await startTestServer(settings);
const browsers = await Promise.all([1, 2, 3].map(launchOn));
try {
  const [ann, ben, cat, dee, eve] = await Promise.all([
    newPlayer(browsers[0], { name: 'Ann', ...DESKTOP }),
    newPlayer(browsers[1], { name: 'Ben', ...PHONE }),
    newPlayer(browsers[2], { name: '<b>Cat</b>' }),
    newPlayer(browsers[0], { name: 'Dee', ...PHONE }),
    newPlayer(browsers[1], { name: 'Eve' }),
  ]);
  const three = [ann, ben, cat];
  await dee.addInitScript(countPeerConnections);
  await ann.goto(`http://${addressOf(0)}:${server.port}/race/survey`);
  await enter(ann, { password: 'a guess' });
  await sees(ann, 'That password is wrong');
  await enter(ann);
  const link = await ann.getByLabel('Survey link').inputValue();
  await Promise.all([ben, cat, dee, eve].map((page) => page.goto(link)));
  for (const page of [ben, cat]) {
    await enter(page);
    await region(page, 'Group').waitFor();
  }
  await press(ben, 'Start measuring');
  const first = await Promise.all(three.map(resultOn));
  const [download] = await Promise.all([
    ann.waitForEvent('download'),
    ann.getByRole('link', { name: 'Download' }).click(),
  ]);
  const file = { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };

  // Eve finds a result that she is not in.
  await enter(eve);
  await sees(eve, 'You are not in this result');

  // In the second run, Ben and Cat can't reach each other, Eve leaves, Ben reloads, and Dee comes late and declines.
  cut((a, b) => a === 2 && b === 3);
  await press(ann, 'Measure again');
  await sees(eve, /\d\sms from you/);
  await Promise.all([
    eve.close(),
    ben.reload().then(() => enter(ben)),
    enter(dee, { answer: 'Keep it private and join' }),
  ]);
  await sees(ben, /\d\sms from you/);
  await region(cat, 'Paths').waitFor({ timeout: RUN_LIMIT_MS });

  // Cat's network is cut, and restored. The result stays in view meanwhile.
  cut((a) => a === 3);
  const second = await Promise.all([...three, dee].map(resultOn));
  await sees(cat, 'Joining again');
  cut(() => false);
  await region(cat, 'Group').waitFor();
  const rejoined = { ...(await resultOn(cat)), members: await cat.locator('.members bdi').allTextContents() };

  const isSecure = await ann.evaluate(() => isSecureContext);
  const declinerPeerConnections = await dee.evaluate(() => window.peerConnections);
  console.log(JSON.stringify({ link, isSecure, first, file, second, rejoined, declinerPeerConnections }));
} finally {
  await Promise.allSettled([Promise.all(browsers.map((browser) => browser.close())).catch(fail), server.stop()]);
  router.disconnect();
  removeFolder(scratch);
}

function fail(error) {
  console.error(error);
  process.exitCode = 1;
}
