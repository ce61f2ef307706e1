// The store's own tests again, on a real PostgreSQL.
import { openPostgres } from '../../server/store/database/postgres.ts';
import { MIGRATIONS } from '../../server/store/migrations.ts';
import { testStore } from '../server/store/on-any-database.ts';
import { query, usePostgres } from '../support/postgres.ts';
import { useStores } from '../support/stores.ts';

const postgres = usePostgres();
const stores = useStores(postgres.newDatabase);
const url = () => stores.settings().databaseUrl;

testStore(stores);

test('of servers that migrate at once, one takes each step; a step that fails changes nothing', async () => {
  const slowStep = () => [
    'SELECT pg_sleep(0.3)',
    'CREATE TABLE weather (sky TEXT)',
    "INSERT INTO weather VALUES ('dry')",
  ];
  await expect(openPostgres(url(), [...MIGRATIONS, () => ['NONSENSE']])).rejects.toThrow('syntax error');
  expect(await query(url(), "SELECT * FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
  const opened = await Promise.all([1, 2, 3].map(() => openPostgres(url(), [...MIGRATIONS, slowStep])));
  await Promise.all(opened.map(({ close }) => close()));
  expect(await query(url(), 'SELECT * FROM weather')).toEqual([{ sky: 'dry' }]);
  await expect(stores.open()).rejects.toThrow(/was left untouched: a newer Chicane wrote it/);
});

test('a database that cannot be used is refused with the cause, and without the password', async () => {
  const refusal = (databaseUrl) => stores.open({ databaseUrl }).catch(({ message }) => message);
  await query(url(), 'CREATE TABLE races (horse TEXT)');
  const messages = [await refusal(url()), await refusal(`${url()}_none`), await refusal(url().replace('@', '#@'))];
  await postgres.stop();
  messages.push(await refusal(url()));
  await postgres.start();
  expect(messages).toEqual(
    [/another program made/, /_none" does not exist/, /write # as %23/, /ECONNREFUSED/].map((cause) =>
      expect.stringMatching(cause),
    ),
  );
  expect(messages.join()).not.toContain('not-for-the-log');
});
