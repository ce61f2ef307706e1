import { waitFor } from '../server/rooms/support.ts';
import { finishedRace } from '../support/races.ts';
import { ADMIN_TOKEN, getJson } from '../support/visitors.ts';
import { gameFixture } from './support/game.ts';
import { fitsViewport, makeRoom, press, sees, withoutWebGl } from './support/player.ts';

const PHONE = { viewport: { width: 360, height: 740 } };
const MARKUP = '<img src=x>';
// A name other than localhost makes the pages an insecure context, as on a LAN.
const game = gameFixture(['--host-resolver-rules=MAP race.test 127.0.0.1', '--no-proxy-server']);

async function player(options) {
  const page = await game.player(options);
  await withoutWebGl(page);
  return page;
}

test('a name is claimed by racing and moves to another device by its link over plain HTTP; the host renames, reissues and bans', async () => {
  const server = await game.serve({ adminToken: ADMIN_TOKEN });
  const site = `http://race.test:${server.port}`;
  const laptop = await player({ name: 'Typo' });
  const invite = await makeRoom(laptop, site);
  const code = new URL(invite).searchParams.get('room');
  expect(await laptop.evaluate(() => crypto.subtle)).toBeUndefined();
  await laptop.getByLabel('Your name').fill('');
  await laptop.getByLabel('Your name').pressSequentially('Red');
  await laptop.getByLabel('Message').fill(MARKUP);
  await press(laptop, 'Send');
  await laptop.getByRole('log').getByText(MARKUP).waitFor();
  await laptop.reload();
  await press(laptop, 'Ready');
  await waitFor(() => server.registry.rooms()[0].phase === 'racing');
  server.registry.endRace(code);
  await press(laptop, 'Lobby');
  await sees(laptop, 'This name is yours');
  await press(laptop, 'Settings');
  await press(laptop, 'Your personal link');
  const link = await laptop.getByLabel('Personal link', { exact: true }).inputValue();
  await laptop.keyboard.press('Escape');
  await press(laptop, 'Close');

  const phone = await player({ name: 'red\u200d', ...PHONE });
  await phone.goto(invite);
  await sees(phone, 'That name belongs to a driver');
  await phone.getByRole('alertdialog').getByLabel('Your name').fill('Blue');
  await press(phone, 'Join under this name');
  await phone.getByRole('log').getByText(MARKUP).waitFor();
  // Typed inside the page, as a busy machine would otherwise space the lines out until all are allowed.
  await phone.getByLabel('Message').evaluate(async (field) => {
    for (let line = 1; line <= 7; line++) {
      field.value = `Line ${line} ${'w'.repeat(60)}`;
      field.dispatchEvent(new Event('input'));
      await new Promise((rendered) => setTimeout(rendered));
      field.form.requestSubmit();
    }
  });
  await sees(phone, 'too fast');
  await sees(laptop, 'Line 5');
  expect(await fitsViewport(phone)).toBe(true);

  await phone.goto(link.replace('#', `?room=${code}#`));
  await phone.locator('.drivers [aria-current=true]').getByText('Red', { exact: true }).waitFor();
  expect(phone.url()).toBe(invite);
  await sees(laptop, 'Your seat was taken over');

  const { id: driverId } = server.store.drivers.named('Red');
  const keyHolders = { 0: { driverId, keyHash: '' } };
  await server.store.saveRace({ ...finishedRace({ Red: [20_000, 21_000], Guest: [22_000, 23_000] }), keyHolders });
  await laptop.goto(`${site}/results`);
  await laptop.getByRole('link', { name: 'Red', exact: true }).first().click();
  await laptop.getByRole('row', { name: /1st .* 0:20.000/ }).waitFor();
  await laptop.locator('.race').nth(1).waitFor();

  laptop.on('dialog', (question) => question.accept(question.type() === 'prompt' ? 'Rouge' : undefined));
  await laptop.goto(`${site}/admin`);
  await laptop.getByLabel('Admin token').fill(ADMIN_TOKEN);
  await press(laptop, 'Sign in');
  await press(laptop, 'Rename Red');
  await phone.waitForFunction(() => JSON.parse(localStorage['chicane.preferences']).name === 'Rouge');
  await laptop.getByText('Remove a lap or a result').click();
  await press(laptop, 'Remove the lap of Rouge');
  await laptop.getByRole('link', { name: '0:21.000' }).waitFor();
  await laptop
    .getByRole('button', { name: /^Remove the result/ })
    .first()
    .click();
  await sees(laptop, 'No lap is left');
  expect((await getJson(`${server.url}/api/results`)).results).toHaveLength(1);

  await press(laptop, 'New link for Rouge');
  const newLink = await laptop.getByLabel('Personal link', { exact: true }).inputValue();
  await press(laptop, 'Close');
  await sees(phone, 'Link replaced');
  await phone.goto(link);
  await sees(phone, 'or has been replaced. Ask the host');
  await phone.goto(newLink);
  await sees(phone, 'You now race as Rouge');
  await press(phone, 'Go to the menu');
  await press(laptop, 'Ban the driver Rouge');
  await sees(laptop, 'Banned');
  await press(phone, 'Quick race');
  await sees(phone, 'The host has banned you');
}, 220_000);
