import { newKey } from '../../../server/store/driver-keys.ts';
import { CHAT_PACE } from '../../../shared/room/chat.ts';
import { join, refusalOf, startRooms, waitFor } from './support.ts';

let server;
let drivers;
const sessions = [];
beforeAll(async () => {
  server = await startRooms();
  drivers = server.store.queries.drivers;
});
afterEach(() => {
  for (const session of sessions.splice(0)) session.leave();
});
afterAll(() => server.stop());

async function seat(request, beside?) {
  const where = beside ? { to: 'code', code: beside.lobby.code } : { to: 'new' };
  sessions.push(await join(server.url, { ...where, ...request }));
  return sessions.at(-1);
}

test('a key seats its driver, and nobody else gets the name', async () => {
  const { id, key } = await drivers.enrol('Red');
  const red = await seat({ key, name: 'Ignored' });
  expect(red.lobby.me).toMatchObject({ name: 'Red', driverId: id });

  const guest = await seat({ name: 'Red\u200d' });
  expect([guest.lobby.me.name, guest.lobby.me.driverId]).toEqual(['Red\u200d 2', undefined]);
  guest.setProfile({ name: 'RED' });
  await guest.until(() => guest.lobby.me.name === 'RED 2');

  expect(await refusalOf(seat({ key: newKey(), name: 'red' }))).toBe('name-taken');
  expect(await refusalOf(seat({ key: newKey() }))).toBe('unknown-key');
  expect((await seat({ key: newKey(), name: 'Red', madeUpName: true })).lobby.me.name).toBe('Red 2');
});

test("a new key takes its name with its first result, and a guest's result is nobody's", async () => {
  const newcomer = await seat({ key: newKey(), name: 'Typo' });
  const guest = await seat({ name: 'Guest' }, newcomer);
  const key = newKey();
  newcomer.setProfile({ name: 'Blue', key });
  newcomer.start();
  await newcomer.until(() => newcomer.lobby.phase === 'racing');
  expect(server.store.drivers.named('Blue')).toBeUndefined();
  server.registry.endRace(newcomer.lobby.code);
  await guest.until(() => guest.lobby.members[0].driverId && guest.lobby.outcome?.raceId);
  const { driverId } = guest.lobby.members[0];
  const { entries } = await server.store.queries.races.find(guest.lobby.outcome.raceId);
  expect(Object.fromEntries(entries.map((at) => [at.name, at.driverId]))).toEqual({ Blue: driverId, Guest: null });
  expect((await seat({ key })).lobby.me).toMatchObject({ name: 'Blue', driverId });
});

test('a driver who is in a room twice is a guest the second time, until the first leaves or is taken over from', async () => {
  const { id, key } = await drivers.enrol('Twin');
  const first = await seat({ key });
  const second = await seat({ key, name: 'Twin' }, first);
  expect([second.lobby.me.name, second.lobby.me.driverId]).toEqual(['Twin 2', undefined]);
  first.leave();
  await second.until(() => second.lobby.me.driverId);
  expect(second.lobby.me).toMatchObject({ name: 'Twin', driverId: id });

  const byLink = await seat({ key }, second);
  await waitFor(() => second.ended && byLink.lobby.me.driverId);
  expect([second.ended.reason, byLink.lobby.me.name]).toEqual(['replaced', 'Twin']);
});

test('a rename, a reissue and a ban reach a driver who is seated', async () => {
  const { id, key } = await drivers.enrol('Rude');
  const before = await seat({ key });
  await drivers.rename(id, 'Polite');
  await waitFor(() => before.lobby.me.name === 'Polite');
  expect((await seat({ key: newKey(), name: 'polite', otherKeys: [key] })).lobby.me.driverId).toBe(id);

  const reissued = await drivers.reissue(id);
  await waitFor(() => before.ended);
  expect([before.ended.reason, await refusalOf(seat({ key }))]).toEqual(['unknown-key', 'unknown-key']);

  const after = await seat({ key: reissued.key });
  await drivers.setBanned(id, true);
  await waitFor(() => after.ended);
  const underNewName = seat({ key: newKey(), name: 'Other', otherKeys: [reissued.key] });
  const refusals = await Promise.all([underNewName, seat({ key: reissued.key })].map(refusalOf));
  expect([after.ended.reason, ...refusals]).toEqual(Array(3).fill('driver-banned'));
});

test('chat reaches the room and whoever joins later, and a line that comes too fast is given back', async () => {
  const talker = await seat({ name: 'Talker' });
  const elsewhere = await seat({});
  for (let line = 1; line <= CHAT_PACE.burst + 1; line++) talker.say(`line ${line}`);
  await talker.until(() => talker.unsaid !== null);
  const late = await seat({}, talker);
  await late.until(() => late.chat.length > 0);
  expect(late.chat.map(({ name, text }) => `${name}: ${text}`).at(-1)).toBe('Talker: line 5');
  expect([talker.unsaid, talker.chat, elsewhere.chat]).toEqual(['line 6', late.chat, []]);
});
