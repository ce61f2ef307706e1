import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { SESSION_BREAK_MS, START_LAPSES_AFTER_MS } from '../../../shared/room/championship/round.ts';
import { COUNTDOWN_MS, RoundControl } from '../../../shared/room/championship/round-control.ts';
import { standingsOf } from '../../../shared/room/championship/standings.ts';
import { RoomLifecycle } from '../../../shared/room/lifecycle.ts';

describe('standings', () => {
  const driver = (name) => ({ driverId: name, name });
  /** One letter a driver. A `!` after it disqualifies, and a `-` retires. */
  const race = (order) =>
    order.split(' ').map(([name, mark], index) => ({
      ...driver(name),
      position: index + 1,
      status: mark === '-' ? 'surrendered' : 'finished',
      penalties: mark === '!' ? [{ disqualify: true }] : [],
    }));
  const table = (roster, races, points) =>
    standingsOf([...roster].map(driver), races.map(race), points)
      .map(({ position, name, points }) => `${position}${name}${points}`)
      .join(' ');

  test.each([
    ['points rank first', 'ABC', ['C B A', 'B C A', 'B A C'], [3, 2, 1], '1B8 2C6 3A4'],
    ['a win breaks a tie on points', 'BAC', ['A B C', 'C B A'], [3, 2, 1], '1A4 1C4 3B4'],
    ['a place that scores nothing breaks a tie too', 'CBA', ['A B C'], [1], '1A1 2B0 3C0'],
    ['the retired and the disqualified score nothing', 'ABC', ['A B- C!'], [3, 2, 1], '1A3 2B0 2C0'],
    ['a driver who left the roster keeps their points', 'BC', ['A B'], [3, 2], '1A3 2B2 3C0'],
    ['fractions add up evenly', 'AB', ['A B', 'A B', 'B A', 'B A'], [0.1, 0.7], '1A1.6 1B1.6'],
  ])('%s', (_, roster, races, points, expected) => expect(table(roster, races, points)).toBe(expected));
});

describe("a round's room", () => {
  const DUE_MS = 600_000;
  const stored = {
    code: 'BCDFGH',
    track: 'sprint',
    startsAt: new Date(DUE_MS).toISOString(),
    sessions: [
      { kind: 'race', laps: 1 },
      { kind: 'race', laps: 2, grid: 'reversed' },
    ],
    session: 0,
    dueAt: null,
    held: false,
    restarts: 0,
    roster: ['Red', 'Blue'],
    gridOrder: [],
  };

  function roomWith(names) {
    const round = new RoundControl(stored, 0);
    const choice = { track: 'sprint', laps: 1, rules: 'classic', bots: 0 };
    const options = { mode: 'server', quick: false, choice, tracks: BUILT_IN_TRACKS, rotation: ['sprint'] };
    const room = new RoomLifecycle({ ...options, format: { trackLimits: false }, sessions: stored.sessions, round });
    for (const name of names) {
      room.join(name, { name });
      room.members.get(name).driverId = name;
      room.setReady(name, true);
    }
    /** Advances second by second until a session starts, for a quarter of an hour at most. */
    const nextStart = (fromMs) => {
      for (let atMs = fromMs; atMs < fromMs + 900_000; atMs += 1000) {
        const setup = room.advance(atMs);
        if (setup) return { atMs, laps: setup.laps, grid: setup.entrants.map(({ name }) => name) };
      }
      return null;
    };
    const finish = (status, atMs) => {
      const results = names.map((name, slot) => ({ name, slot, status }));
      const counted = round.endSession(results, true, atMs);
      room.finish(results, atMs);
      return counted;
    };
    return { round, nextStart, finish };
  }

  test('starts on time and no sooner, though all are ready, and without its watchers', () => {
    expect(roomWith(['Pink', 'Red', 'Blue']).nextStart(0)).toMatchObject({ atMs: DUE_MS, grid: ['Red', 'Blue'] });
    expect(roomWith(['Pink']).nextStart(0)).toBeNull();
  });

  test('when overdue, waits longer for drivers who are missing, and in the end only for the host', () => {
    const lateMs = DUE_MS + 5000;
    expect(roomWith(['Red', 'Blue']).nextStart(lateMs).atMs).toBe(lateMs + SESSION_BREAK_MS);
    expect(roomWith(['Red']).nextStart(lateMs).atMs).toBe(lateMs + COUNTDOWN_MS);
    expect(roomWith(['Red']).nextStart(DUE_MS + START_LAPSES_AFTER_MS)).toBeNull();
  });

  test('goes on to its next session while the store has yet to take the last result', () => {
    const { round, nextStart, finish } = roomWith(['Red', 'Blue']);
    const endMs = nextStart(0).atMs + 60_000;
    expect(finish('finished', endMs)).toEqual({ code: 'BCDFGH', session: 0, restarts: 0 });
    round.follow(stored, 0);
    expect(nextStart(endMs)).toEqual({ atMs: endMs + SESSION_BREAK_MS, laps: 2, grid: ['Blue', 'Red'] });
  });

  test('keeps drivers who sat idle on the grid of a session that is restarted', () => {
    const { round, nextStart, finish } = roomWith(['Red', 'Blue']);
    const last = { ...stored, session: 1, dueAt: stored.startsAt };
    round.follow(last, 0);
    const endMs = nextStart(0).atMs + 60_000;
    expect(round.follow({ ...last, restarts: 1 }, 0)).toBe(true);
    expect(finish('idle', endMs)).toBeUndefined();
    expect(nextStart(endMs)).toMatchObject({ laps: 2, grid: ['Red', 'Blue'] });
  });

  test('runs a session again if every driver lost their connection', () => {
    const { nextStart, finish } = roomWith(['Red', 'Blue']);
    const endMs = nextStart(0).atMs + 60_000;
    expect(finish('disconnected', endMs)).toBeUndefined();
    expect(nextStart(endMs).laps).toBe(1);
  });
});
