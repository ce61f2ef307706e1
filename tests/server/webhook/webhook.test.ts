import { MAX_MESSAGE_LENGTH, payloadOf } from '../../../server/webhook/payload.ts';
import { MAX_QUEUED_POSTS, Webhook } from '../../../server/webhook/webhook.ts';
import { keptLog } from '../../support/kept-log.ts';
import { eventually } from '../../support/processes.ts';
import { webhookStandIn } from '../../support/webhook.ts';

const opened = [];
afterEach(() => {
  for (const part of opened.splice(0)) part.close();
});

async function postTo(answers, titles, answerLimitMs = 60_000) {
  const standIn = await webhookStandIn(answers);
  const { log, lines } = keptLog();
  const webhook = new Webhook(standIn.url, null, log, { gapMs: 1, answerLimitMs });
  opened.push(webhook, standIn);
  for (const title of titles) webhook.post({ title, rows: [] });
  return { ...standIn, lines };
}

test.each(['@everyone', '<!channel>', '<@U1>', '<#C1>', '```**x**', '[a](http://b.co)', 'b.co', 'a\n```\n# b'])(
  'the name %j can neither leave the code block, mention nor link',
  (name) => {
    const { content, text, allowed_mentions } = payloadOf({ title: name, rows: [['1', name]] }, null);
    for (const message of [content, text]) {
      expect(message).toMatch(/^```\n[^`\n]+\n[^`\n]+\n```$/);
      expect(message).not.toMatch(/@\w|<[!@#]|:\/|\.co/);
    }
    expect([allowed_mentions, /[<>]/.test(text)]).toEqual([{ parse: [] }, false]);
  },
);

test('a long table is cut to the limit, says so, and keeps its link', () => {
  const rows = Array.from({ length: 200 }, (_, index) => [`${index + 1}`, '&'.repeat(16)]);
  const { content, text } = payloadOf({ title: '<'.repeat(500), rows, path: 'results?id=1' }, 'https://race.test');
  expect(Math.max(content.length, text.length)).toBeLessThanOrEqual(MAX_MESSAGE_LENGTH);
  expect(content).toMatch(/\n {2}1 {2}&{16}\n.*\nand \d+ more\n```\nhttps:\/\/race\.test\/results\?id=1$/s);
});

test('a 429 is waited out, a 5xx is tried again, a 404 is not, and the order holds', async () => {
  const { posts, requests, lines } = await postTo(
    [[429, { 'retry-after': '0.3' }], [502], [204], [404]],
    ['a', 'b', 'c'],
  );
  await eventually(() => expect(posts().flat()).toEqual(['a', 'a', 'a', 'b', 'c']));
  expect(requests[1].atMs - requests[0].atMs).toBeGreaterThan(290);
  expect(lines.at(-1)).toMatchObject({ cause: 'it answered with status 404' });
  expect(JSON.stringify(lines)).not.toContain('s3cret');
});

test('a post is given up after five attempts, and only the newest wait meanwhile', async () => {
  const titles = Array.from({ length: MAX_QUEUED_POSTS + 3 }, (_, index) => `${index}`);
  const { posts } = await postTo(Array(5).fill([500]), titles);
  await eventually(() => expect(posts().flat()).toEqual([...'00000', ...titles.slice(3)]));
});

test('a post that gets no answer is tried again', async () => {
  const { posts, lines } = await postTo([null], ['a'], 1000);
  await eventually(() => expect(posts().flat().slice(0, 2)).toEqual(['a', 'a']));
  expect(lines[0]).toMatchObject({ cause: 'it did not answer (TimeoutError)' });
});
