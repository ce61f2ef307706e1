import { Meeting, RESULTS_SHOWN_MS, WAIT_MS } from '../../../shared/race/meeting.ts';
import { freeName } from '../../../shared/race/meeting-grid.ts';
import { BUILT_IN_TRACKS } from '../../../shared/track/circuits.ts';

const rotation = BUILT_IN_TRACKS.map(({ name }) => name);

function meetingOf(ids: string[], options = {}) {
  const choice = { track: 'sprint', laps: 2, rules: 'classic', bots: 0 };
  const meeting = new Meeting({ mode: 'server', quick: false, choice, tracks: BUILT_IN_TRACKS, rotation, ...options });
  for (const id of ids) meeting.join(id, { name: id });
  return meeting;
}

/** Advances second by second, as a room does. */
function waitForGrid(meeting, fromMs = 0) {
  for (let atMs = fromMs; atMs < fromMs + 600_000; atMs += 1000) {
    const setup = meeting.advance(atMs);
    if (setup) return { waitedMs: atMs - fromMs, names: setup.entrants.map(({ name }) => name), setup };
  }
  return null;
}

function startNow(meeting, atMs = 0) {
  meeting.start(meeting.ownerId);
  return waitForGrid(meeting, atMs);
}

describe('starting', () => {
  test('a room waits for ever while nobody is ready, and starts at once when all are', () => {
    const meeting = meetingOf(['Red', 'Blue']);
    expect(waitForGrid(meeting)).toBeNull();
    meeting.setReady('Red', true);
    meeting.setReady('Blue', true);
    expect(waitForGrid(meeting)).toMatchObject({ waitedMs: 0, names: ['Red', 'Blue'] });
  });

  test.each([
    [['Red', 'Blue'], WAIT_MS.halfReady],
    [['Red', 'Blue', 'Green', 'Pink'], WAIT_MS.oneReady],
  ])('the race starts though the owner is idle: %j', (ids, waitedMs) => {
    const meeting = meetingOf(ids);
    meeting.setReady('Blue', true);
    expect(waitForGrid(meeting)).toMatchObject({ waitedMs, names: ids });
  });

  test('it starts without an owner who has dropped, and passes to the next when the owner leaves', () => {
    const meeting = meetingOf(['Red', 'Blue']);
    meeting.setConnected('Red', false);
    meeting.setReady('Blue', true);
    expect(waitForGrid(meeting)).toMatchObject({ waitedMs: WAIT_MS.halfReady, names: ['Blue'] });
    expect(meeting.ownerId).toBe('Red');
    meeting.leave('Red');
    expect(meeting.ownerId).toBe('Blue');
  });

  test('taking back the only ready stops the count', () => {
    const meeting = meetingOf(['Red', 'Blue']);
    meeting.setReady('Blue', true);
    meeting.advance(0);
    meeting.setReady('Blue', false);
    expect(waitForGrid(meeting)).toBeNull();
  });

  test('only the owner configures or forces the start', () => {
    const meeting = meetingOf(['Red', 'Blue']);
    meeting.configure('Blue', { laps: 9 });
    meeting.configure('Red', { track: 'nowhere', laps: 8 });
    meeting.configure('Red', { track: rotation[1] });
    meeting.start('Blue');
    expect(meeting.advance(0)).toBeNull();
    expect(startNow(meeting)).toMatchObject({ waitedMs: 0, setup: { laps: 2, track: { name: rotation[1] } } });
  });

  test('quick play starts by itself, with bots ahead, and moves through the rotation', () => {
    const choice = { track: 'sprint', laps: 1, rules: 'classic', bots: 3 };
    const meeting = meetingOf(['Red'], { quick: true, choice });
    expect(waitForGrid(meeting)).toMatchObject({ waitedMs: WAIT_MS.quickLobby, names: ['Bot 1', 'Bot 2', 'Red'] });
    expect(meeting.members.get('Red').slot).toBe(2);
    meeting.finish([], 60_000);
    const next = waitForGrid(meeting, 60_000);
    expect(next).toMatchObject({ waitedMs: WAIT_MS.quickResults, setup: { heat: 2, track: { name: rotation[1] } } });
  });

  test('a peer-to-peer room has classic rules and no bots, whatever is asked', () => {
    const meeting = meetingOf(['Red'], { mode: 'p2p' });
    meeting.configure('Red', { rules: 'arcade', bots: 8 });
    expect(startNow(meeting)).toMatchObject({ names: ['Red'], setup: { rules: 'classic' } });
  });
});

describe('between races', () => {
  test.each([
    ['countdown', 1000],
    ['racing', 20_000],
  ])('one who joins during the %s watches, and races next time', (phase, atMs) => {
    const meeting = meetingOf(['Red']);
    startNow(meeting);
    meeting.advance(atMs);
    meeting.join('Late', { name: 'Late' });
    expect([meeting.phase, meeting.members.get('Late').slot]).toEqual([phase, null]);
    meeting.finish([], 30_000);
    expect(startNow(meeting, 30_000).names).toEqual(['Late', 'Red']);
  });

  test('results give way to the lobby', () => {
    const meeting = meetingOf(['Red']);
    startNow(meeting);
    meeting.finish([], 30_000);
    meeting.advance(30_000 + RESULTS_SHOWN_MS - 1);
    expect(meeting.phase).toBe('results');
    meeting.advance(30_000 + RESULTS_SHOWN_MS);
    expect([meeting.phase, meeting.members.get('Red').slot]).toEqual(['lobby', null]);
  });

  test('an idle driver is off the grid until ready again, and an idle quick room stops racing', () => {
    const meeting = meetingOf(['Red'], { quick: true });
    waitForGrid(meeting);
    meeting.finish([{ slot: 0, status: 'idle' }], 60_000);
    expect(waitForGrid(meeting, 60_000)).toBeNull();
    meeting.setReady('Red', true);
    expect(waitForGrid(meeting, 700_000).names).toEqual(['Red']);
  });

  test('with more members than places, all take turns, and no two cars share a colour', () => {
    const ids = Array.from({ length: 20 }, (_, index) => `Driver ${index + 1}`);
    const meeting = meetingOf(ids);
    expect(startNow(meeting).names).toEqual(ids.slice(0, 16));
    meeting.finish([], 60_000);
    const { names, setup } = startNow(meeting, 60_000);
    expect(names.slice(0, 4)).toEqual(ids.slice(16));
    expect(new Set(setup.entrants.map(({ colour }) => colour)).size).toBe(16);
  });
});

test.each([
  ['  Red \n\t Car ', [], 'Red Car'],
  ['\u202eder\u0000', [], 'der'],
  ['\u200d\u3164 ', [], 'Driver'],
  ['', ['driver'], 'Driver 2'],
  ['x'.repeat(40), ['x'.repeat(16)], `${'x'.repeat(14)} 2`],
  ['🏎'.repeat(20), [], '🏎'.repeat(16)],
  [`x${'\u0336'.repeat(50)}y`, [], 'x\u0336\u0336\u0336y'],
  ['a\ud800b', [], 'ab'],
  ['<b>=1+1</b>', [], '<b>=1+1</b>'],
])('the name %j beside %j becomes %j', (wanted, taken, expected) => {
  expect(freeName(wanted, taken)).toBe(expected);
});
