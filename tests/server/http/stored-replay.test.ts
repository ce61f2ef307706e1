// The replay page's own code, against a real server.
import { openStored } from '../../../client/replay/open.ts';
import { recordedRace } from '../../client/replay/recorded.ts';
import { finishedRace } from '../../support/races.ts';
import { startTestServer } from '../../support/server.ts';

const { bytes, replay } = recordedRace(['Bot 1', 'Red']);

test('a stored replay is fetched under the path prefix, and one that is not there says why', async () => {
  const server = await startTestServer({ pathPrefix: '/race' });
  const page = new URL('/race/replay', server.url).href;
  try {
    const save = async (changes) => (await server.store.saveRace(finishedRace({ Red: [9000, 9000] }, changes))).id;
    const id = await save({ replay: bytes });
    const { player, file } = await openStored(id, page);
    expect(player.replay.results).toEqual(replay.results);
    expect(file.name).toBe(`${id}.replay`);
    await expect(openStored(await save(), page)).rejects.toThrow('no longer stored');
    await expect(openStored(await save({ mode: 'p2p' }), page)).rejects.toThrow('Peer-to-peer races have no replay');
    await expect(openStored('../server', page)).rejects.toThrow('There is no race');
  } finally {
    await server.stop();
  }
  await expect(openStored('any', page)).rejects.toThrow('The server does not answer');
});
