import { parse } from 'csv-parse/sync';
import { finishedRace } from '../../support/races.ts';
import { startTestServer } from '../../support/server.ts';
import { ADMIN_TOKEN, callAdmin, getJson } from '../../support/visitors.ts';

let server;
let id;
beforeAll(async () => {
  server = await startTestServer({ adminToken: ADMIN_TOKEN });
});
beforeEach(async () => {
  ({ id } = await server.store.saveRace(finishedRace({ Red: [20_000, 20_000], Blue: [21_000, 21_000] })));
});
afterAll(() => server.stop());

const give = (body, token) => callAdmin(server.url, 'POST', `results/${id}/penalties`, { body, token });
const order = async () => (await getJson(`${server.url}/api/results/${id}`)).entries.map(({ name }) => name);

test('a penalty changes the result, shows why in JSON and CSV, and can be withdrawn', async () => {
  const late = await (await give({ name: 'Red', addMs: 5000, reason: '=Jumped the start' })).json();
  expect(await order()).toEqual(['Blue', 'Red']);
  // Red is second now, and was first as raced.
  const out = await (await give({ name: 'Red', disqualify: true, reason: 'Wrong way' })).json();
  const [listed] = (await getJson(`${server.url}/api/results`)).results;
  expect(listed.entries.map(({ penalties }) => penalties)).toEqual([[], [late, out]]);
  const rows = parse(await (await fetch(`${server.url}/api/results.csv`)).text(), { columns: true, bom: true });
  expect(rows[1]).toMatchObject({ name: 'Red', penaltyMs: '5000', disqualified: 'true' });
  expect(rows[1].reasons).toBe("'=Jumped the start / Wrong way");

  const withdraw = async (penalty) =>
    (await callAdmin(server.url, 'DELETE', `results/${id}/penalties/${penalty.id}`)).status;
  expect([await withdraw(late), await withdraw(out), await withdraw(out)]).toEqual([204, 204, 404]);
  expect(await order()).toEqual(['Red', 'Blue']);
});

test.each([
  [{ name: 'Red', reason: 'x' }, 400, /either addMs or disqualify/],
  [{ name: 'Red', reason: 'x', addMs: 1, disqualify: true }, 400, /either addMs or disqualify/],
  [{ name: 'Red', reason: 'x', addMs: -5000 }, 400, /addMs/],
  [{ name: 'Red', reason: ' ', addMs: 5000 }, 400, /reason: It is empty/],
  [{ name: 'Red', reason: 'a\0b', addMs: 5000 }, 400, /one line/],
  [{ name: 'Pink', reason: 'x', addMs: 5000 }, 404, /Pink is not in that result. It has Red, Blue/],
])('%j is refused', async (body, status, error) => {
  const response = await give(body);
  expect([response.status, (await response.json()).error]).toEqual([status, expect.stringMatching(error)]);
  expect(await order()).toEqual(['Red', 'Blue']);
});

test('a penalty needs the admin token', async () => {
  expect((await give({ name: 'Red', reason: 'x', disqualify: true }, 'guess')).status).toBe(401);
  expect(await order()).toEqual(['Red', 'Blue']);
});
