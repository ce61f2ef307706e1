import { Presence, RECONNECT_GRACE_MS } from '../../../shared/room/presence.ts';

let changes;
let presence;
beforeEach(() => {
  changes = [];
  presence = new Presence((_id, state) => changes.push(state));
  presence.connect('red');
});

test('a dropped player is gone when the grace runs out, and a second drop does not extend it', () => {
  presence.drop('red', 1000);
  presence.drop('red', 5000);
  presence.advance(999 + RECONNECT_GRACE_MS);
  expect(presence.stateOf('red')).toBe('dropped');
  presence.advance(1000 + RECONNECT_GRACE_MS);
  expect(changes).toEqual(['connected', 'dropped', 'gone']);
});

test('coming back cancels the grace, and the next drop has a whole one', () => {
  presence.drop('red', 0);
  presence.connect('red');
  presence.advance(2 * RECONNECT_GRACE_MS);
  presence.drop('red', 2 * RECONNECT_GRACE_MS);
  presence.advance(3 * RECONNECT_GRACE_MS - 1);
  expect(changes).toEqual(['connected', 'dropped', 'connected', 'dropped']);
});

test('a player goes only once', () => {
  presence.leave('red');
  presence.drop('red', 0);
  presence.leave('red');
  presence.advance(Infinity);
  expect([presence.stateOf('red'), ...changes]).toEqual(['gone', 'connected', 'gone']);
});
