import { DEFAULT_SETTINGS } from '../../../server/config/settings.ts';
import { Occupancy } from '../../../server/rooms/occupancy.ts';

const IDLE_MS = DEFAULT_SETTINGS.idleSeatS * 1000;
const NEWCOMER = '198.51.100.1';

function server(settings = {}) {
  const state = { nowMs: 0, evicted: [] };
  const evictions = { seat: (_room, id) => state.evicted.push(id), room: (code) => state.evicted.push(code) };
  const occupancy = new Occupancy({ ...DEFAULT_SETTINGS, ...settings }, evictions, () => state.nowMs);
  /** Gives the refusal, if there is one. */
  const sit = (id, room, address) =>
    occupancy.reserveSeat(id, room, address) ?? (occupancy.takeSeat(id, room, address) || null);
  return Object.assign(state, { occupancy, sit });
}

/** Five addresses hold all 100 rooms and all 320 seats. */
function filledServer() {
  const filled = server();
  for (let host = 1; host <= 5; host++) {
    for (let room = 0; room < 20; room++) filled.occupancy.openRoom(`${host}/${room}`, `192.0.2.${host}`, true);
    for (let seat = 0; seat < 64; seat++) filled.sit(`${host}.${seat}`, `${host}/${seat % 20}`, `192.0.2.${host}`);
  }
  return filled;
}

test('five idle addresses keep a newcomer out for a minute, and then give up a room or a seat', () => {
  const full = filledServer();
  const tryToEnter = () => [full.sit('late', '1/0', NEWCOMER), full.occupancy.openRoom('NEW', NEWCOMER, true)];
  full.nowMs = IDLE_MS - 1;
  expect([tryToEnter(), full.evicted]).toEqual([['server-full', 'server-full'], []]);
  full.nowMs = IDLE_MS;
  expect(full.occupancy.openRoom('doctor', NEWCOMER, false)).toBe('server-full');
  expect([tryToEnter(), full.evicted]).toEqual([
    [null, null],
    ['1.0', '1/1'],
  ]);
});

test('the address that holds most gives way first, and an active seat never does', () => {
  const full = server({ maxSeats: 4 });
  full.sit('alone', 'A', '192.0.2.1');
  full.nowMs = 1000;
  for (const id of ['racing', 'idle', 'back']) full.sit(id, 'A', '192.0.2.2');
  full.nowMs += IDLE_MS;
  full.occupancy.markActive('racing');
  full.occupancy.takeSeat('back', 'A', '192.0.2.2');
  const answers = [1, 2, 3, 4].map((host) => full.sit(`new ${host}`, 'A', `198.51.100.${host}`));
  expect([answers, full.evicted]).toEqual([
    [null, null, null, 'server-full'],
    ['idle', 'back', 'alone'],
  ]);
});

test('an address evicts none that holds fewer seats, and a newcomer never evicts the last seat of the room that they join', () => {
  const full = server({ maxSeats: 3 });
  full.sit('small', 'A', '192.0.2.1');
  full.nowMs = IDLE_MS;
  for (const id of ['one', 'two']) full.sit(id, 'B', '192.0.2.2');
  expect([full.sit('three', 'B', '192.0.2.2'), full.sit('guest', 'A', NEWCOMER)]).toEqual([
    'server-full',
    'server-full',
  ]);
  expect([full.sit('guest', 'B', NEWCOMER), full.evicted]).toEqual([null, ['small']]);
});

test('an address that makes and leaves rooms in a loop is refused for the rest of the minute', () => {
  const busy = server();
  const turnOver = (address) => {
    const refused = busy.occupancy.openRoom('A', address, true);
    busy.occupancy.closeRoom('A');
    return refused;
  };
  expect(Array.from({ length: 61 }, () => turnOver('192.0.2.1'))).toEqual([...Array(60).fill(null), 'too-many-rooms']);
  expect(turnOver(NEWCOMER)).toBeNull();
  busy.nowMs = 60_000;
  expect(turnOver('192.0.2.1')).toBeNull();
});
