// Races two pages peer-to-peer, and prints what they showed as JSON. peer-race.test.ts runs it in a network namespace.
import { startTestServer } from '../../support/server.ts';
import { launchChromium } from './chromium.ts';
import { driveByKeys } from './key-driver.ts';
import { makeRoom, newPlayer, press, raceWhere, resultRows } from './player.ts';

/** Counts the calls to peers for which the page has begun to gather its addresses. */
function countPeerCalls() {
  const { createDataChannel, setLocalDescription } = RTCPeerConnection.prototype;
  window.peerCalls = 0;
  RTCPeerConnection.prototype.createDataChannel = function (label, options) {
    this.toPeer ||= label === 'reliable';
    return createDataChannel.call(this, label, options);
  };
  RTCPeerConnection.prototype.setLocalDescription = function (...description) {
    if (this.toPeer) window.peerCalls++;
    return setLocalDescription.apply(this, description);
  };
}

const server = await startTestServer({ clientFolder: process.env.CLIENT_FOLDER });
const browser = await launchChromium();
try {
  const pages = [await newPlayer(browser, { name: 'Red' }), await newPlayer(browser, { name: 'Blue' })];
  const [owner, guest] = pages;
  await guest.addInitScript(countPeerCalls);
  await guest.goto(await makeRoom(owner, server.url, { mode: 'Peer-to-peer' }));
  const warning = await guest.getByRole('alertdialog').textContent();

  // The race starts while the guest is still reading.
  await press(owner, 'Start now');
  await raceWhere(guest, () => true);
  await owner.getByRole('button', { name: /^P2P relayed/ }).waitFor();
  const peerCalls = [await guest.evaluate(() => window.peerCalls)];
  await press(guest, 'Connect directly');
  await owner.getByRole('button', { name: /^P2P direct/ }).click();
  peerCalls.push(await guest.evaluate(() => window.peerCalls));
  await owner.getByRole('row', { name: /direct \d+ ms/ }).waitFor();
  const paths = await owner.getByRole('table', { name: 'Paths' }).getByRole('row').allInnerTexts();
  await press(owner, 'Close the network panel');

  await Promise.all(pages.map((page) => driveByKeys(page)));
  const rows = await Promise.all(pages.map(resultRows));
  const notes = await guest.locator('.outcome-notes').textContent();
  const faults = pages.flatMap((page) => page.faults);
  console.log(JSON.stringify({ warning, peerCalls, paths, rows, notes, faults }));
} finally {
  await browser.close();
  await server.stop();
}
