import { incidentsOf } from '../../../client/replay/incidents.ts';
import { openFile } from '../../../client/replay/open.ts';
import { encodeReplay } from '../../../shared/racing/replay/format.ts';
import { recordedRace } from './recorded.ts';

const { bytes, replay } = recordedRace(['Bot 1', 'Red']);
const open = (content) => openFile(new File([content], 'race.replay'));

test('each contact is listed where and when the replay shows it', async () => {
  const { player } = await open(bytes);
  const incidents = incidentsOf(replay);
  for (const [index, { timeMs, slot }] of incidents.entries()) {
    const { x, y } = player.frame(timeMs).cars[slot];
    expect(Math.hypot(x - replay.contacts[index].x, y - replay.contacts[index].y)).toBeLessThan(6);
  }
  expect(incidents).toContainEqual(expect.objectContaining({ slot: 1, other: null }));
});

test('a contact’s severity rises with its impulse', () => {
  const contacts = [100, 1000, 3000, 20_000].map((impulseNs) => ({
    tick: 360,
    slot: 0,
    other: 1,
    x: 0,
    y: 0,
    impulseNs,
  }));
  const words = incidentsOf({ ...replay, contacts }).map(({ severity }) => severity);
  expect(words).toEqual(['Graze', 'Bump', 'Hit', 'Crash']);
});

test('a cut is listed among the contacts, at the moment the car left the road', () => {
  const contacts = [360, 480].map((tick) => ({ tick, slot: 0, other: 1, x: 0, y: 0, impulseNs: 100 }));
  const cut = { type: 'cut', tick: 600, slot: 1, timeMs: 2000, gainedMs: 400, penaltyMs: 2000 };
  const events = [{ type: 'off', tick: 420, slot: 1 }, cut];
  const listed = (changes) => incidentsOf({ ...replay, contacts, ...changes });
  expect(listed({ events })).toMatchObject([{ type: 'contact' }, cut, { type: 'contact' }]);
  const setup = { ...replay.setup, timed: { kind: 'qualifying', seconds: 60 } };
  expect(listed({ setup, events: events.slice(0, 1) }).map(({ type }) => type)).toEqual(['contact', 'off', 'contact']);
});

test('a replay from other physics plays the same', async () => {
  const [ours, other] = await Promise.all([open(bytes), open(encodeReplay({ ...replay, physicsVersion: 999 }))]);
  expect(other.player.frame(8000)).toEqual(ours.player.frame(8000));
});

test.each([
  ['an empty file', new Uint8Array(), 'not a Chicane replay'],
  ['a page of text', '<!doctype html><title>Sign in</title>', 'not a Chicane replay'],
  ['half a download', bytes.subarray(0, bytes.length >> 1), 'cut short'],
  ['a newer format', bytes.with(5, 2), 'version 2'],
])('%s is refused with the cause', (_what, content, cause) => expect(open(content)).rejects.toThrow(cause));

test('a huge file is refused unread', () => expect(openFile({ size: 4e9 })).rejects.toThrow('over 256 MB'));
