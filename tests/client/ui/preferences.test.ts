import { bindKey, bindPad, DEFAULT_BINDINGS, STANDARD_LAYOUT } from '../../../client/input/bindings.ts';
import { loadPreferences, savePreferences, showsRacingLine } from '../../../client/ui/preferences.ts';
import { memoryStorage } from '../storage.ts';

const KEY = 'chicane.preferences';
const storageWith = (text) => memoryStorage({ [KEY]: text });

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));
afterEach(() => jest.restoreAllMocks());

test('a newcomer has a name, the units of their country and the racing line', () => {
  const american = loadPreferences(memoryStorage(), 'en-US');
  expect(american.name).toMatch(/^\w+ \w+$/);
  expect([american.units, loadPreferences(memoryStorage(), 'de-DE').units]).toEqual(['mph', 'km/h']);
  expect([showsRacingLine(american), showsRacingLine({ ...american, hasLapped: true })]).toEqual([true, false]);
});

test('what is saved comes back', () => {
  const storage = memoryStorage();
  const chosen = { ...loadPreferences(storage, 'en-US'), name: 'Red', units: 'km/h', muted: true, colour: 7 };
  savePreferences(chosen, storage);
  expect(loadPreferences(storage, 'en-US')).toEqual(chosen);
});

test('a record with no bindings loads whole, and its owner is not asked for a name', () => {
  const stored = {
    name: 'Red',
    colour: 5,
    units: 'mph',
    quality: 'high',
    racingLine: 'on',
    nameTags: false,
    muted: true,
    hasLapped: true,
  };
  const loaded = loadPreferences(storageWith(JSON.stringify({ ...stored, version: 1 })), 'de');
  expect(loaded).toEqual({ ...stored, named: true, bindings: DEFAULT_BINDINGS });
});

test('a name that was made up stays unconfirmed over a reload', () => {
  const storage = memoryStorage();
  savePreferences(loadPreferences(storage, 'en'), storage);
  expect(loadPreferences(storage, 'en').named).toBe(false);
});

test('bindings come back, and a key does only what it was last bound to', () => {
  const storage = memoryStorage();
  const pedal = { axis: 2, rest: 1, full: -1, deadZone: 0.04 };
  const withKey = bindKey(DEFAULT_BINDINGS, 'throttle', 'Space');
  const bindings = bindPad(withKey, { id: '__proto__', layout: STANDARD_LAYOUT }, 'brake', pedal);
  savePreferences({ ...loadPreferences(storage, 'en'), bindings }, storage);
  expect(loadPreferences(storage, 'en').bindings).toEqual(bindings);
  expect(bindings.keys).toMatchObject({ throttle: ['Space'], nitro: [] });
});

test('a damaged binding is dropped, and the others load', () => {
  const bindings = {
    keys: { fire: ['KeyQ'], brake: 7, left: ['Escape'] },
    pads: [null, { id: 'Wheel', layout: { left: [{ axis: 0 }] } }],
  };
  const { keys, pads } = loadPreferences(storageWith(JSON.stringify({ version: 1, bindings })), 'en').bindings;
  expect(keys).toEqual({ ...DEFAULT_BINDINGS.keys, fire: ['KeyQ'] });
  expect(pads).toMatchObject([{ id: 'Wheel', layout: { left: [{ button: 14 }] } }]);
});

test('a damaged field takes its default, and the others load', () => {
  const storage = storageWith(JSON.stringify({ version: 1, name: 'Red', colour: 99, quality: 7, muted: true }));
  expect(loadPreferences(storage, 'en')).toMatchObject({ name: 'Red', colour: 0, quality: 'auto', muted: true });
});

test.each(['', '{"version":1,"na', 'null', '[1]', '7'])('a record of %p gives the defaults', (text) => {
  expect(loadPreferences(storageWith(text), 'en')).toMatchObject({ quality: 'auto', muted: false });
});

test("a newer release's record is neither read nor overwritten", () => {
  const text = JSON.stringify({ version: 2, muted: true });
  const storage = storageWith(text);
  const preferences = loadPreferences(storage, 'en');
  savePreferences(preferences, storage);
  expect([preferences.muted, storage().getItem(KEY)]).toEqual([false, text]);
});

test('blocked storage is warned of, and the game goes on', () => {
  const blocked = () => {
    throw new Error('denied');
  };
  savePreferences(loadPreferences(blocked, 'en'), blocked);
  expect(console.warn).toHaveBeenCalledWith(expect.stringContaining("can't be stored"), expect.any(Error));
});
