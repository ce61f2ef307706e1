import { joinGroups } from '../../../shared/lab/group.ts';
import { CITIES, DISTANCE_NOTE, distanceKm, findCity } from '../../../shared/lab/inputs/places.ts';
import { parseScenario, scenarioText } from '../../../shared/lab/inputs/scenario-text.ts';
import { directRttMs, serverRttMs } from '../../../shared/lab/scenario.ts';

const parse = (text) => parseScenario(text, 's', () => 'icmp_seq=1 time=40 ms');
const trips = ({ candidates }) =>
  Object.fromEntries(
    candidates.map(({ server, scenario }) => [server, scenario.players.map(serverRttMs).map(Math.round)]),
  );

test('distances follow the great circle, and a city is found however it is typed', () => {
  expect(CITIES.length).toBeGreaterThanOrEqual(60);
  expect(distanceKm(findCity('LONDON').at, findCity('new-york').at)).toBeCloseTo(5570, -1);
  expect(distanceKm([0, 179], [0, -179])).toBeCloseTo(222.4, 1);
  expect(distanceKm([90, 0], [-90, 0])).toBeCloseTo(20_015, 0);
  expect(findCity('Sao Paulo').name).toBe('São Paulo');
});

test('places give every path, and the report is told how rough they are', () => {
  const group = parse(`
servers: [{ place: Frankfurt }, { name: Virginia, place: [37.4, -79.8] }]
players:
  - { name: North, place: London, network: fibre }
  - { name: South, place: Sao Paulo, link: { ping: south.log } }`);
  expect(trips(group)).toEqual({ Frankfurt: [21, 198], Virginia: [106, 164] });
  expect(directRttMs(group.candidates[1].scenario, 0, 1)).toBeCloseTo(197, 0);
  expect(group.notes).toContain(DISTANCE_NOTE);
});

test('an explicit delay wins, and then nothing is said of distance', () => {
  const group = parse(`
servers: [{ place: Tokyo }, { place: Lima }]
players:
  - { name: A, place: London, server: { delayMs: 5 }, servers: { Lima: { delayMs: 9 } } }
  - { name: B, place: Perth, server: { ping: b.log } }
between: [{ players: [A, 2], delayMs: 3 }]`);
  expect(trips(group)).toEqual({ Tokyo: [10, 40], Lima: [18, 40] });
  expect(directRttMs(group.candidates[0].scenario, 0, 1)).toBe(6);
  expect(group.notes).not.toContain(DISTANCE_NOTE);
});

test('with places and no server, one is put between the players', () => {
  expect(Object.keys(trips(parse('players: [{ place: Seattle }, { place: Miami }]')))).toEqual(['Dallas']);
});

test.each([
  ['players:\n  - place: Lundon', /line 2: place is "Lundon".*closest spelling is London/],
  ['players:\n  - place: [95, 0]', /line 2: place must be/],
  ['servers: [{ place: Oslo }]\nplayers:\n  - name: A', /line 3: players has no path from A to Oslo/],
  ['servers: [{ place: Oslo }, { place: oslo }]\nplayers: [{}]', /line 1: servers has two called "Oslo"/],
  ['players:\n  - servers: { Oslo: {} }', /line 2: Oslo is not a listed server/],
])('%j is refused', (text, message) => expect(() => parse(text)).toThrow(message));

test('a scenario’s text reads back, whatever its names hold', () => {
  const names = ['007', 'a: [b], #c', '007'];
  const text = scenarioText({ players: names.map((name) => ({ name, server: { delayMs: 12 } })) });
  expect(text).toMatch(/^version: 1\nplayers:\n {2}- \{ name: "007"/);
  expect(parse(text).players.map(({ name }) => name)).toEqual(['007', 'a: [b], #c', '007 (3)']);
});

test('files of one group become candidates, and files of two groups are refused', () => {
  const file = (delayMs, rest = '') => parse(`players: [{ server: { delayMs: ${delayMs} } }, {}]\n${rest}`);
  const join = (near, far) => joinGroups(new Map(Object.entries({ near, far })));
  const files = ({ candidates }) => candidates.map(({ file }) => file);
  const direct = 'between: [{ players: [1, 2], delayMs: 7 }]';
  expect(trips(join(file(5), file(50)))).toEqual({ near: [10, 0], far: [100, 0] });
  expect(files(join(file(5), file(50)))).toEqual(['near', 'far']);
  expect(files(join(file(5, direct), file(50, direct)))).toEqual([null, null]);
  expect(() => join(file(5), parse('players: [{ network: lte }, {}]'))).toThrow(/near and far differ in their players/);
});
