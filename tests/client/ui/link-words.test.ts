import { describePath, describeTrouble } from '../../../client/ui/race/link-words.ts';

const link = (...paths) => ({ reconnecting: false, transport: 'udp', peers: paths.map((path) => ({ path })) });
const entrants = [{ name: 'Red' }, { name: 'Blue' }];

test.each([
  [null, ''],
  [{ cause: 'own-link' }, 'Your connection is poor.'],
  [{ cause: 'own-device' }, 'The game stalled on this device.'],
  [{ cause: 'server-load' }, 'The server is overloaded.'],
  [{ cause: 'opponent', player: 1 }, '\u2068Blue\u2069 has a poor connection.'],
])('trouble %j reads %j', (trouble, words) => {
  expect(describeTrouble(link(), trouble, entrants)).toBe(words);
});

test('a lost server outranks any other trouble', () => {
  expect(describeTrouble({ ...link(), reconnecting: true }, { cause: 'own-link' }, entrants)).toContain('Reconnecting');
});

test('the path says how many peers are relayed', () => {
  const links = [link(), link('direct', 'direct'), link('direct', 'relayed'), link('relayed')];
  expect(links.map(describePath)).toEqual(['UDP', 'P2P direct', 'P2P, 1 relayed', 'P2P relayed']);
});

test('lag that the player added is not blamed on any link', () => {
  const words = (trouble) => describeTrouble(link(), trouble, entrants, { lagMs: 300, lossPct: 5 });
  for (const trouble of [null, { cause: 'own-link' }, { cause: 'opponent', player: 1 }]) {
    expect(words(trouble)).toBe('You have added 300 ms of lag and 5% loss in the network panel.');
  }
  expect(words({ cause: 'server-load' })).toBe('The server is overloaded.');
});
