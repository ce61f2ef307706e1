// A survey's room on a real server. tests/browser/survey.test.ts runs whole surveys.
import { SurveySession } from '../../../shared/survey/session.ts';
import { bareClient, platformOf, refusalOf, startRooms, waitFor } from './support.ts';

const password = 'pit lane';
let server;
const sessions = [];
beforeAll(async () => {
  server = await startRooms({ password, maxRoomsPerAddress: 2 });
});
afterAll(async () => {
  for (const session of sessions) session.leave();
  await server.stop();
});

async function enter(name, request, options) {
  const page = { view: null, ended: null };
  const hello = { name, key: name.padEnd(16, '-'), sharesAddress: true };
  const listeners = {
    onView: (view) => Object.assign(page, { view }),
    onEnd: ({ reason }) => Object.assign(page, { ended: reason }),
  };
  page.session = await SurveySession.join(
    platformOf(server.url, options),
    { to: 'survey', password, ...request },
    hello,
    listeners,
  );
  sessions.push(page.session);
  await waitFor(() => page.view);
  return page;
}

test('it needs the password, counts as a room, seats eight, and is no race room', async () => {
  const from = { from: '192.0.2.1' };
  expect(await refusalOf(enter('Ann', { password: undefined }, from))).toBe('password-needed');
  const { code } = (await enter('Ann', {}, from)).view;
  expect(await refusalOf(enter('Ben', { code, password: 'a guess' }, from))).toBe('wrong-password');
  expect(await refusalOf(bareClient(server.url, { to: 'code', code, password }))).toBe('unknown-code');
  expect(await refusalOf(enter('Ben', { code: 'no such' }, from))).toBe('unknown-code');
  await enter('Ann', {}, from);
  expect(await refusalOf(enter('Ann', {}, from))).toBe('too-many-rooms');
  for (let guest = 1; guest < 8; guest++) await enter(`Guest ${guest}`, { code });
  expect(await refusalOf(enter('Ninth', { code }))).toBe('full');
  expect(await server.registry.publicRooms()).toEqual([]);
});

test('it outlasts its only page, and a second tab takes the place of the first', async () => {
  const from = { from: '192.0.2.2' };
  const first = await enter('Ann', {}, from);
  const { code } = first.view;
  first.session.leave();
  const second = await enter('Ann', { code }, from);
  const third = await enter('Ann', { code }, from);
  await waitFor(() => second.ended);
  expect([second.ended, third.view.members.map(({ name }) => name)]).toEqual(['replaced', ['Ann']]);
});

test('a page with no WebRTC is measured over its WebSocket, and a ban ends it', async () => {
  const page = await enter('Ann', {}, { from: '192.0.2.3' });
  page.session.start();
  await waitFor(() => page.session.progress?.measurements.server);
  expect(page.session.progress.measurements).toMatchObject({ run: 1, transport: 'ws', peers: [] });
  server.registry.setBans(['192.0.2.3']);
  await waitFor(() => page.ended);
  expect(page.ended).toBe('banned');
});
