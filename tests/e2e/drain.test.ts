// With --drain-s, a stop waits for the races that are on.

import { refusalOf, startRooms, waitFor } from '../server/rooms/support.ts';
import { serve } from '../support/processes.ts';
import {
  getJson,
  leaveSeatedPlayers,
  outcomeFor,
  reasonForLeaving,
  seatPlayer,
  startRace,
} from '../support/visitors.ts';

afterAll(leaveSeatedPlayers);

test('a draining server closes its lobbies and time trials, seats nobody, and waits for its race but starts no other', async () => {
  const server = await startRooms({ drainS: 600 });
  try {
    const [racing, waiting] = [await seatPlayer(server.url), await seatPlayer(server.url)];
    await startRace([racing], 'countdown');
    const inTrial = await seatPlayer(server.url, { to: 'trial' });
    await inTrial.until(() => inTrial.race);
    let drained = false;
    void server.registry.drain().then(() => {
      drained = true;
    });
    for (const request of [{}, { to: 'quick' }, { to: 'code', code: racing.lobby.code }]) {
      expect(await refusalOf(seatPlayer(server.url, request))).toBe('draining');
    }
    expect(await Promise.all([waiting, inTrial].map(reasonForLeaving))).toEqual(['draining', 'draining']);
    expect(await getJson(`${server.url}/healthz`)).toMatchObject({ status: 'degraded', problems: ['draining'] });

    server.registry.endRace(racing.lobby.code);
    await outcomeFor(racing);
    racing.setReady(true);
    await racing.until(() => racing.lobby.me.ready);
    expect([racing.lobby.phase, drained]).toEqual(['results', false]);
    racing.leave();
    await waitFor(() => drained);
  } finally {
    await server.stop();
  }
});

test.concurrent.each([
  ['the limit', '1'],
  ['a second signal', '600'],
])('%s ends a drain, and the process stops cleanly', async (_cause, drainS) => {
  const server = await serve({ CHICANE_DRAIN_S: drainS });
  const red = await seatPlayer(server.url, { laps: 9 });
  await startRace([red], 'countdown');
  server.child.kill('SIGTERM');
  await waitFor(() => server.stderr.includes('waiting for the races to end'));
  const insisting = drainS === '600' && setInterval(() => server.child.kill('SIGTERM'), 300);
  expect(await server.exited.finally(() => clearInterval(insisting))).toBe(0);
  expect(await reasonForLeaving(red)).toBe('shut-down');
});
