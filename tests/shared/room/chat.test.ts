import { CHAT_HISTORY, CHAT_PACE, Chat, MAX_CHAT_LENGTH, withLines } from '../../../shared/room/chat.ts';

const [red, blue] = ['Red', 'Blue'].map((name, colour) => ({ name, colour }));

test('each member has a burst of lines, and then one an interval', () => {
  const chat = new Chat();
  for (let line = 0; line < CHAT_PACE.burst; line++) expect(chat.say(red, 'go', 0)).toMatchObject({ name: 'Red' });
  expect([chat.say(red, 'go', 1900), chat.say(blue, 'go', 1900).name]).toEqual(['too-fast', 'Blue']);
  expect([chat.say(red, 'go', 2100).name, chat.say(red, 'go', 2100)]).toEqual(['Red', 'too-fast']);
});

test('a line is one short, printable line', () => {
  const chat = new Chat();
  expect(chat.say(red, ' \u200b\n', 0)).toBeNull();
  expect(chat.say(red, '<b>a</b>\n\u202eb', 0).text).toBe('<b>a</b> b');
  expect(chat.say(red, '🏁'.repeat(999), 0).text).toBe('🏁'.repeat(MAX_CHAT_LENGTH));
});

test('the history is bounded, and receiving it twice repeats nothing', () => {
  const chat = new Chat();
  for (let line = 0; line < 40; line++) chat.say(red, `${line}`, line * 2000);
  expect([chat.history.length, chat.history.at(-1).text]).toEqual([CHAT_HISTORY, '39']);
  expect(withLines(chat.history.slice(0, 5), chat.history)).toEqual(chat.history);
});
