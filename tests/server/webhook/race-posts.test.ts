import { savingAndPosting } from '../../../server/webhook/race-posts.ts';
import { keptLog } from '../../support/kept-log.ts';
import { eventually } from '../../support/processes.ts';
import { finishedRace } from '../../support/races.ts';
import { useStores } from '../../support/stores.ts';

const { open } = useStores();

test('every race is posted, and a lap only when it takes the record', async () => {
  const posts = [];
  const webhook = { isOn: true, post: ({ title, rows }) => posts.push(`${title.split(' at ')[0]}: ${rows.join(' ')}`) };
  const save = savingAndPosting(await open(), webhook, keptLog().log);
  const expected = [];
  for (const [laps, ...more] of [
    [{ Red: [20_000, 21_000] }, 'Race: 1,0:41.000,Red', 'Track record: 1,0:20.000,Red'],
    [{ Blue: [20_000, 22_000] }, 'Race: 1,0:42.000,Blue'],
    [{ 'Bot 1': [1000, 1000] }, 'Race: 1,0:02.000,Bot 1'],
    [{ Blue: [19_000, 22_000] }, 'Race: 1,0:41.000,Blue', 'Track record: 1,0:19.000,Blue 2,0:20.000,Red'],
  ]) {
    await save(finishedRace(laps));
    expected.push(...more);
    await eventually(() => expect(posts).toEqual(expected));
  }
});
