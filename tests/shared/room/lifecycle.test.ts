import { RESULTS_SHOWN_MS, START_PACE, WAIT_MS } from '../../../shared/room/lifecycle.ts';
import { lifecycleOf, rotation } from './lobby.ts';

/** Advances second by second, as a room does. */
function waitForGrid(lifecycle, fromMs = 0) {
  for (let atMs = fromMs; atMs < fromMs + 600_000; atMs += 1000) {
    const setup = lifecycle.advance(atMs);
    if (setup) return { waitedMs: atMs - fromMs, names: setup.entrants.map(({ name }) => name), setup };
  }
  return null;
}

function startNow(lifecycle, atMs = 0) {
  lifecycle.start(lifecycle.ownerId);
  return waitForGrid(lifecycle, atMs);
}

describe('starting', () => {
  test('a room waits for ever while nobody is ready, and starts at once when all are', () => {
    const lifecycle = lifecycleOf(['Red', 'Blue']);
    expect(waitForGrid(lifecycle)).toBeNull();
    lifecycle.setReady('Red', true);
    lifecycle.setReady('Blue', true);
    expect(waitForGrid(lifecycle)).toMatchObject({ waitedMs: 0, names: ['Red', 'Blue'] });
  });

  test.each([
    [['Red', 'Blue'], WAIT_MS.halfReady],
    [['Red', 'Blue', 'Green', 'Pink'], WAIT_MS.oneReady],
  ])('the race starts though the owner is idle: %j', (ids, waitedMs) => {
    const lifecycle = lifecycleOf(ids);
    lifecycle.setReady('Blue', true);
    expect(waitForGrid(lifecycle)).toMatchObject({ waitedMs, names: ids });
  });

  test('a race starts without an owner who has dropped, and ownership passes on when the owner leaves', () => {
    const lifecycle = lifecycleOf(['Red', 'Blue']);
    lifecycle.setConnected('Red', false);
    lifecycle.setReady('Blue', true);
    expect(waitForGrid(lifecycle)).toMatchObject({ waitedMs: WAIT_MS.halfReady, names: ['Blue'] });
    expect(lifecycle.ownerId).toBe('Red');
    lifecycle.leave('Red');
    expect(lifecycle.ownerId).toBe('Blue');
  });

  test.each(['Red', 'Blue'])('a reload by %s leaves the countdown as it was', (id) => {
    const lifecycle = lifecycleOf(['Red', 'Blue', 'Green']);
    lifecycle.setReady('Blue', true);
    lifecycle.advance(0);
    lifecycle.setConnected(id, false);
    lifecycle.advance(2000);
    lifecycle.setConnected(id, true);
    expect(waitForGrid(lifecycle, 3000).waitedMs).toBe(WAIT_MS.oneReady - 3000);
  });

  test('taking back the only ready stops the countdown', () => {
    const lifecycle = lifecycleOf(['Red', 'Blue']);
    lifecycle.setReady('Blue', true);
    lifecycle.advance(0);
    lifecycle.setReady('Blue', false);
    expect(waitForGrid(lifecycle)).toBeNull();
  });

  test('only the owner configures or forces the start', () => {
    const lifecycle = lifecycleOf(['Red', 'Blue']);
    lifecycle.configure('Blue', { laps: 9 });
    lifecycle.configure('Red', { track: 'nowhere', laps: 8 });
    lifecycle.configure('Red', { track: rotation[1] });
    lifecycle.start('Blue');
    expect(lifecycle.advance(0)).toBeNull();
    expect(startNow(lifecycle)).toMatchObject({ waitedMs: 0, setup: { laps: 2, track: { name: rotation[1] } } });
  });

  test('quick play starts by itself, with bots ahead, and moves through the rotation', () => {
    const choice = { track: 'sprint', laps: 1, rules: 'classic', bots: 3 };
    const lifecycle = lifecycleOf(['Red'], { quick: true, choice });
    expect(waitForGrid(lifecycle)).toMatchObject({ waitedMs: WAIT_MS.quickLobby, names: ['Bot 1', 'Bot 2', 'Red'] });
    expect(lifecycle.members.get('Red').slot).toBe(2);
    lifecycle.finish([], 60_000);
    const next = waitForGrid(lifecycle, 60_000);
    expect(next).toMatchObject({ waitedMs: WAIT_MS.quickResults, setup: { heat: 2, track: { name: rotation[1] } } });
  });

  test('a rotation that names a track twice reaches every place, and the track being raced is known', () => {
    const [a, b, c] = rotation;
    const lifecycle = lifecycleOf(['Red'], { quick: true, rotation: [a, b, a, c] });
    const raced = Array.from({ length: 6 }, (_, race) => {
      const { setup } = waitForGrid(lifecycle, race * 100_000);
      expect(lifecycle.raced.track).toBe(setup.track.name);
      lifecycle.finish([], (race + 1) * 100_000);
      return setup.track.name;
    });
    expect(raced).toEqual([a, b, a, c, a, b]);
  });

  test("the owner's start is kept while the server holds it back", () => {
    const lifecycle = lifecycleOf(['Red', 'Blue']);
    lifecycle.start('Red');
    expect([lifecycle.advance(0, false), lifecycle.advance(3000, false), lifecycle.startsAtMs]).toEqual([
      null,
      null,
      3000,
    ]);
    expect(waitForGrid(lifecycle, 3100)).toMatchObject({ waitedMs: 0 });
  });

  test('a room that starts and gives up in a loop is paced after its first few starts', () => {
    const lifecycle = lifecycleOf(['Red', 'Blue']);
    let nowMs = 0;
    const waits = Array.from({ length: 5 }, () => {
      const { waitedMs } = startNow(lifecycle, nowMs);
      nowMs += waitedMs;
      lifecycle.finish([], nowMs);
      return waitedMs;
    });
    expect(waits).toEqual([0, 0, 0, START_PACE.intervalMs, START_PACE.intervalMs]);
  });

  test('a peer-to-peer room has classic rules and no bots, whatever is asked', () => {
    const lifecycle = lifecycleOf(['Red'], { mode: 'p2p' });
    lifecycle.configure('Red', { rules: 'arcade', bots: 8 });
    expect(startNow(lifecycle)).toMatchObject({ names: ['Red'], setup: { rules: 'classic' } });
  });
});

describe('between races', () => {
  test.each([
    ['countdown', 1000],
    ['racing', 20_000],
  ])('one who joins during the %s watches, and races next time', (phase, atMs) => {
    const lifecycle = lifecycleOf(['Red']);
    startNow(lifecycle);
    lifecycle.advance(atMs);
    lifecycle.join('Late', { name: 'Late' });
    expect([lifecycle.phase, lifecycle.members.get('Late').slot]).toEqual([phase, null]);
    lifecycle.finish([], 30_000);
    expect(startNow(lifecycle, 30_000).names).toEqual(['Red', 'Late']);
  });

  test('results give way to the lobby', () => {
    const lifecycle = lifecycleOf(['Red']);
    startNow(lifecycle);
    lifecycle.finish([], 30_000);
    lifecycle.advance(30_000 + RESULTS_SHOWN_MS - 1);
    expect(lifecycle.phase).toBe('results');
    lifecycle.advance(30_000 + RESULTS_SHOWN_MS);
    expect([lifecycle.phase, lifecycle.members.get('Red').slot]).toEqual(['lobby', null]);
  });

  test('an idle driver is off the grid until ready again, and an idle quick room stops racing', () => {
    const lifecycle = lifecycleOf(['Red'], { quick: true });
    waitForGrid(lifecycle);
    lifecycle.finish([{ slot: 0, status: 'idle' }], 60_000);
    expect(waitForGrid(lifecycle, 60_000)).toBeNull();
    lifecycle.setReady('Red', true);
    expect(waitForGrid(lifecycle, 700_000).names).toEqual(['Red']);
  });

  test('with more members than places, all take turns, and no two cars share a colour', () => {
    const ids = Array.from({ length: 20 }, (_, index) => `Driver ${index + 1}`);
    const lifecycle = lifecycleOf(ids);
    expect(startNow(lifecycle).names).toEqual(ids.slice(0, 16));
    lifecycle.finish([], 60_000);
    const { names, setup } = startNow(lifecycle, 60_000);
    expect(names).toEqual([...ids.slice(0, 12), ...ids.slice(16)]);
    expect(new Set(setup.entrants.map(({ colour }) => colour)).size).toBe(16);
  });
});
