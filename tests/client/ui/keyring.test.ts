import { Keyring } from '../../../client/ui/driver/keyring.ts';
import { KEY_SHAPE } from '../../../shared/room/drivers.ts';
import { memoryStorage } from '../storage.ts';

const KEY = 'chicane.keys';

afterEach(() => jest.restoreAllMocks());

function browser(stored = {}) {
  const storage = memoryStorage(stored);
  const owners = new Map();
  const ask = async (keys) => ({ owners: keys.map((key) => owners.get(key) ?? null) });
  return { storage, owners, tab: () => new Keyring(storage, ask) };
}

test('each name keeps its own key, in every tab, under a version', () => {
  const { tab, storage } = browser();
  const [one, other] = [tab(), tab()];
  const red = one.credentialsFor('Red').key;
  const blue = other.credentialsFor('Blue').key;
  expect([red, blue]).toEqual([expect.stringMatching(KEY_SHAPE), expect.not.stringMatching(red)]);
  expect(one.credentialsFor(' RED\u200d')).toEqual({ key: red, otherKeys: [blue], madeUpName: false });
  expect(tab().credentialsFor('Swift Otter 12').madeUpName).toBe(true);
  expect(JSON.parse(storage().getItem(KEY)).version).toBe(1);
});

test("a key follows its driver's new name, and a reissued link takes over from it", async () => {
  const { tab, owners } = browser();
  const keyring = tab();
  const { key } = keyring.credentialsFor('Rude');
  expect(await keyring.refresh('Rude')).toBeUndefined();
  owners.set(key, { id: 'd1', name: 'Polite' });
  expect(await keyring.refresh('Rude')).toEqual({ key, name: 'Polite', driverId: 'd1' });

  const reissued = 'a'.repeat(32);
  expect(await keyring.adopt(reissued)).toBeNull();
  owners.set(reissued, owners.get(key)).delete(key);
  await keyring.adopt(reissued);
  expect(tab().credentialsFor('Polite').key).toBe(reissued);
});

test('a damaged entry is dropped, and the others load', () => {
  const good = { name: 'Red', key: 'b'.repeat(32) };
  const { tab } = browser({ [KEY]: JSON.stringify({ version: 1, keys: [null, { name: 'Red', key: 7 }, good] }) });
  expect(tab().find('Red')).toEqual(good);
});

test('with blocked storage, a key is kept while the page is open', () => {
  jest.spyOn(console, 'warn').mockImplementation(() => {});
  const blocked = new Keyring(() => {
    throw new Error('blocked');
  });
  expect(blocked.credentialsFor('Red').key).toBe(blocked.credentialsFor('Red').key);
});
