import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { WAIT_MS } from '../../../shared/room/lifecycle.ts';
import { joinOf } from '../../../shared/room/line-up.ts';
import { lifecycleOf, rotation } from './lobby.ts';

function roomOf(ids, options = {}) {
  const lifecycle = lifecycleOf(ids, options);
  const room = { lifecycle, nowMs: 0, setup: null, waitForGrid, start, finish };
  /** The names on the grid, or null if nothing starts. */
  function waitForGrid() {
    for (const untilMs = room.nowMs + 600_000; room.nowMs < untilMs; room.nowMs += 1000) {
      room.setup = lifecycle.advance(room.nowMs);
      if (room.setup) return room.setup.entrants.filter(({ spare }) => !spare).map(({ name }) => name);
    }
    return null;
  }
  function start() {
    lifecycle.start(lifecycle.ownerId);
    return waitForGrid();
  }
  function finish(names, status = 'finished') {
    const slotOf = (name) => room.setup.entrants.findIndex((entrant) => entrant.name === name);
    room.nowMs += 60_000;
    lifecycle.finish(
      names.map((name) => ({ name, slot: slotOf(name), status, bot: name.startsWith('Bot') })),
      room.nowMs,
    );
  }
  return room;
}

test('a room keeps its track from qualifying to the race, then takes its replacement, and outlives its removal', () => {
  const [first, other] = BUILT_IN_TRACKS;
  const replacement = { ...other, name: first.name };
  const tracks = [first, other];
  const room = roomOf(['Red'], { tracks });
  room.lifecycle.setFormat('Red', { qualifyingS: 60 });
  room.start();
  tracks[0] = replacement;
  expect(room.lifecycle.chosenTrack()).toBe(first);
  room.finish(['Red']);
  room.waitForGrid();
  expect([room.setup.timed, room.setup.track]).toEqual([undefined, first]);
  room.finish(['Red']);
  room.start();
  expect(room.setup.track).toBe(replacement);
  room.finish(['Red']);
  room.waitForGrid();
  room.finish(['Red']);
  tracks.shift();
  room.setup = null;
  room.start();
  expect(room.setup.track).toBe(replacement);
});

test('practice and qualifying lead to the race by themselves, and the pole-sitter starts first', () => {
  const room = roomOf(['Red', 'Blue'], { bots: 3 });
  room.lifecycle.setFormat('Red', { practiceS: 60, qualifyingS: 120 });
  room.start();
  expect(room.setup).toMatchObject({ laps: 0, timed: { kind: 'practice', seconds: 60 } });
  room.finish(['Red', 'Blue', 'Bot 1'], 'idle');
  const finishedAtMs = room.nowMs;
  room.waitForGrid();
  expect([room.setup.timed.kind, room.nowMs - finishedAtMs]).toEqual(['qualifying', WAIT_MS.nextSession]);
  room.finish(['Blue', 'Bot 1', 'Red']);
  room.lifecycle.setProfile('Blue', { name: 'Navy' });
  expect(room.waitForGrid()).toEqual(['Navy', 'Bot 1', 'Red']);
  expect([room.setup.laps, room.setup.timed, room.lifecycle.members.get('Red').slot]).toEqual([2, undefined, 2]);
  room.finish(['Red', 'Navy', 'Bot 1']);
  expect([room.waitForGrid(), room.lifecycle.schedule.next]).toEqual([null, 0]);
});

test.each([
  ['arrival', ['Red', 'Blue', 'Green', 'New']],
  ['result', ['Green', 'Red', 'Blue', 'New']],
  ['reversed', ['Blue', 'Red', 'Green', 'New']],
])('the grid order "%s" lines up %j', (grid, names) => {
  const room = roomOf(['Red', 'Blue', 'Green'], { format: { grid } });
  room.start();
  room.finish(['Green', 'Red', 'Blue']);
  room.lifecycle.join('New', { name: 'New' });
  expect(room.start()).toEqual(names);
});

test('only the owner sets the format, and another track is qualified for afresh', () => {
  const room = roomOf(['Red', 'Blue'], { format: { qualifyingS: 60 } });
  room.lifecycle.setFormat('Blue', { trackLimits: false });
  room.start();
  expect(room.setup.trackLimits).toBeDefined();
  room.finish(['Blue', 'Red']);
  room.lifecycle.configure('Red', { track: rotation[1] });
  room.lifecycle.setFormat('Red', { trackLimits: false });
  room.start();
  expect([room.setup.timed.kind, room.setup.trackLimits]).toEqual(['qualifying', undefined]);
});

test('given sessions run once, in order, whatever the owner asks', () => {
  const sessions = [
    { kind: 'qualifying', seconds: 30 },
    { kind: 'race', laps: 5 },
    { kind: 'race', laps: 3, grid: 'reversed' },
  ];
  const room = roomOf(['Red', 'Blue'], { sessions });
  room.lifecycle.setFormat('Red', { practiceS: 60 });
  room.start();
  room.finish(['Blue', 'Red']);
  expect([room.waitForGrid(), room.setup.laps]).toEqual([['Blue', 'Red'], 5]);
  room.finish(['Blue', 'Red']);
  expect([room.waitForGrid(), room.setup.laps]).toEqual([['Red', 'Blue'], 3]);
  room.finish(['Blue', 'Red']);
  expect([room.start(), room.lifecycle.schedule.isOver]).toEqual([null, true]);
});

test('a bot on pole keeps its place when a driver has come late', () => {
  const room = roomOf(['Red'], { bots: 3, format: { qualifyingS: 60 } });
  room.start();
  room.lifecycle.join('Late', { name: 'Late' });
  room.finish(['Bot 2', 'Red', 'Bot 1']);
  expect(room.waitForGrid()).toEqual(['Bot 2', 'Red', 'Bot 1', 'Late']);
});

test('those who qualified keep their places from those who had to watch', () => {
  const names = Array.from({ length: 18 }, (_, index) => `Driver ${index}`);
  const room = roomOf(names, { format: { qualifyingS: 60 } });
  const qualified = room.start().toReversed();
  room.finish(qualified);
  expect(room.waitForGrid()).toEqual(qualified);
});

test('a late driver takes a spare slot, or the one that they left, and watches when there is none', () => {
  const car = (name, colour, bot = false) => ({ name, colour, bot });
  const entrants = [car('Bot 1', 0, true), car('Red', 1), { ...car('', 0), spare: true }];
  const member = (name) => ({ name, colour: 0, slot: null });
  expect(joinOf(member('Red'), entrants, [])).toMatchObject({ slot: 1, colour: 1 });
  expect(joinOf(member('Red'), entrants, [{ slot: 1 }])).toMatchObject({ slot: 2, name: 'Red 2', colour: 2 });
  expect(joinOf(member('Bot 1'), entrants, [])).toMatchObject({ slot: 2, name: 'Bot 1 2' });
  expect(joinOf(member('Blue'), entrants.slice(0, 2), [])).toBeNull();
});
