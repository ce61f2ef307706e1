import { gameFixture } from './support/game.ts';
import { makeRoom, press, raceWhere, resultRows, sees, watches } from './support/player.ts';

const game = gameFixture(['--disable-3d-apis']);

/** Runs in the page. Notes, for each audio context that is made, the event in which that happened. */
function watchAudio() {
  window.audioStartedBy = [];
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      window.audioStartedBy.push(window.event?.type);
    }
  };
}

test('names reach the race, the results say how each driver left it, and a guest sees the next track', async () => {
  const { url } = await game.serve({ bots: 4 });
  const [owner, guest] = [await game.player(), await game.player({ named: false })];
  await owner.addInitScript(watchAudio);
  const link = await makeRoom(owner, url, { laps: 10 });
  await guest.goto(link);
  await guest.getByRole('dialog', { name: 'You are invited to race' }).waitFor();
  await guest.keyboard.type('Blue\n');
  await sees(owner, 'Blue');

  // A second tab of an open game is another player, and takes nobody's seat.
  const secondTab = await guest.context().newPage();
  await secondTab.goto(link);
  await sees(owner, 'Blue 2');
  await secondTab.getByLabel('Your name').fill('Gree');
  await sees(owner, 'Gree');
  await press(owner, 'Start now');
  for (const page of [owner, guest, secondTab]) await press(page, 'Go on with the map');
  const choose = async (page, item) => {
    await press(page, 'Menu');
    await press(page, item);
  };
  await choose(secondTab, 'Leave the room');
  for (const page of [guest, owner]) await choose(page, 'Give up and watch');
  await watches(owner, 'Bot 1');
  await press(owner, 'Skip to the results');

  await sees(guest, 'Only bots were left');
  const reasons = (await resultRows(guest)).map((cells) => [cells[1], cells.at(-1)]);
  expect(reasons[0]).toEqual(['Bot 1', expect.stringMatching(/^On lap \d$/)]);
  expect(Object.fromEntries(reasons)).toMatchObject({ Blue: 'Gave up', Gree: 'Left' });

  await press(owner, 'Lobby');
  await owner.getByLabel('Track', { exact: true }).selectOption({ index: 1 });
  const [title] = (await owner.getByLabel('Track', { exact: true }).locator('option').nth(1).textContent()).split(',');
  await sees(guest, `Next: ${title} · 10 laps`);
  await press(owner, 'Start now');
  await raceWhere(owner, ({ heat }) => heat === 2);
  expect(await owner.evaluate(() => window.audioStartedBy)).toEqual(['pointerup']);
});
