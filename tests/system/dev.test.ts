import { stripVTControlCharacters } from 'node:util';
import { eventually, onLoopback, start } from '../support/processes.ts';
import { getJson, leaveSeatedPlayers, seatPlayer } from '../support/visitors.ts';

afterAll(leaveSeatedPlayers);

test('npm run dev serves the source with hot reload, and a server behind it', async () => {
  const dev = start(['npm', 'run', '-s', 'dev', '--', '--name', 'Workshop'], { env: onLoopback() });
  const [, url] = await eventually(() => [...stripVTControlCharacters(dev.stdout).match(/Local: +(\S+)\/\n/)]);
  expect(await (await fetch(`${url}/doctor`)).text()).toMatch(/\/@vite\/client.*doctor\/main\.tsx/s);
  await eventually(async () => expect((await getJson(`${url}/api/server`)).name).toBe('Workshop'));
  const red = await seatPlayer(url);
  await red.until(() => red.link.transport === 'udp');
  expect(red.ended).toBeNull();
  red.leave();

  await dev.stop();
  expect(dev.stderr).toContain('"msg":"stopped"');
});
