import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A stand-in for Discord or Slack on loopback. It gives `answers` in turn, and then 204. A null one is silence. */
export async function webhookStandIn(answers = []) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ body: await json(request), atMs: performance.now() });
    const [answer = [204]] = answers.splice(0, 1);
    if (answer) response.writeHead(...answer).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/hooks/s3cret`,
    requests,
    /** The lines inside each post's code block. */
    posts: () => requests.map(({ body }) => body.content.split('```')[1].trim().split('\n')),
    close: () => server.close().closeAllConnections(),
  };
}
