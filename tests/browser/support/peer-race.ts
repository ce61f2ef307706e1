// Races three pages peer-to-peer, and prints what they showed as JSON. peer-race.test.ts runs it in a network namespace.
import { startTestServer } from '../../support/server.ts';
import { launchChromium } from './chromium.ts';
import { driveByKeys } from './key-driver.ts';
import { makeRoom, newPlayer, press, raceWhere, resultRows, withoutWebGl } from './player.ts';

/** Counts the connections to peers for which the page has begun to gather its addresses. */
function countPeerConnections() {
  const { createDataChannel, setLocalDescription } = RTCPeerConnection.prototype;
  window.peerConnections = 0;
  RTCPeerConnection.prototype.createDataChannel = function (label, options) {
    this.toPeer ||= label === 'reliable';
    return createDataChannel.call(this, label, options);
  };
  RTCPeerConnection.prototype.setLocalDescription = function (...description) {
    if (this.toPeer) window.peerConnections++;
    return setLocalDescription.apply(this, description);
  };
}

/** Runs in the page. */
function readClock() {
  const race = window[Symbol.for('chicane.race')];
  const nowMs = performance.now();
  return { isMaster: race.isClockMaster, offsetMs: race.clockMs(nowMs) - nowMs };
}

async function clockMasterOf(pages) {
  for (let tries = 0; tries < 300; tries++) {
    const clocks = await Promise.all(pages.map((page) => page.evaluate(readClock)));
    const masters = pages.filter((_, index) => clocks[index].isMaster);
    if (masters.length === 1) return masters[0];
    await pages[0].waitForTimeout(100);
  }
  throw new Error('The pages never had exactly one clock master');
}

/** The rows of the network panel, once both peers are direct and measured. */
async function pathsOf(page) {
  await page.getByRole('button', { name: /^P2P direct/ }).click();
  await page
    .getByRole('row', { name: /direct \d+ ms/ })
    .nth(1)
    .waitFor();
  const paths = await page.getByRole('table', { name: 'Paths' }).getByRole('row').allInnerTexts();
  await press(page, 'Close the network panel');
  return paths;
}

const server = await startTestServer({ clientFolder: process.env.CLIENT_FOLDER });
const browser = await launchChromium();
try {
  const pages = await Promise.all(['Red', 'Blue', 'Green'].map((name) => newPlayer(browser, { name })));
  const [owner, guest, third] = pages;
  // Three pages rendering in software would leave the netcode too little of the processor.
  await Promise.all(pages.map(withoutWebGl));
  await guest.addInitScript(countPeerConnections);
  const invite = await makeRoom(owner, server.url, { mode: 'Peer-to-peer' });
  await guest.goto(invite);
  const warning = await guest.getByRole('alertdialog').textContent();
  await third.goto(invite);
  await press(third, 'Connect directly');

  // The race starts while the guest is still reading.
  await press(owner, 'Start now');
  await Promise.all([owner, third].map((page) => press(page, 'Go on with the map')));
  await raceWhere(guest, () => true);
  await owner.getByRole('button', { name: /^P2P,? .*relayed/ }).waitFor();
  const peerConnections = [await guest.evaluate(() => window.peerConnections)];
  await press(guest, 'Connect directly');
  await press(guest, 'Go on with the map');
  await Promise.all(pages.map((page) => page.getByRole('button', { name: /^P2P direct/ }).waitFor()));
  peerConnections.push(await guest.evaluate(() => window.peerConnections));

  // On a busy machine the room may have named another clock master than the first.
  const master = await clockMasterOf(pages);
  const stayers = pages.filter((page) => page !== master);
  const paths = await pathsOf(stayers[0]);
  const finishing = Promise.all(stayers.map((page) => driveByKeys(page)));
  await raceWhere(master, ({ timeMs }) => timeMs > 3000);
  const before = await Promise.all(stayers.map((page) => page.evaluate(readClock)));
  await master.goto('about:blank');
  await clockMasterOf(stayers);
  const after = await Promise.all(stayers.map((page) => page.evaluate(readClock)));
  const clockShiftsMs = after.map(({ offsetMs }, index) => offsetMs - before[index].offsetMs);

  await finishing;
  const rows = await Promise.all(stayers.map(resultRows));
  const notes = await stayers[0].locator('.outcome-notes').textContent();
  const faults = pages.flatMap((page) => page.faults);
  console.log(JSON.stringify({ warning, peerConnections, paths, clockShiftsMs, rows, notes, faults }));
} finally {
  await browser.close();
  await server.stop();
}
