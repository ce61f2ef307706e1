import { startTestServer } from '../../support/server.ts';
import { launchChromium } from './chromium.ts';
import { newPlayer } from './player.ts';

/**
 * Gives a file's tests one Chromium, and each test its own server and players.
 * `CLIENT_FOLDER` names a build to test in place of dist/client.
 */
export function gameFixture(chromiumFlags: string[] = []) {
  let browser = null;
  let server = null;
  let pages = [];
  beforeAll(async () => {
    browser = await launchChromium(chromiumFlags);
  });
  afterEach(async () => {
    const faults = pages.flatMap((page) => page.faults);
    await Promise.all(pages.map((page) => page.context().close()));
    await server?.stop();
    [server, pages] = [null, []];
    expect(faults).toEqual([]);
  });
  afterAll(() => browser?.close());

  return {
    async serve(settings = {}) {
      server = await startTestServer({ clientFolder: process.env.CLIENT_FOLDER, bots: 0, ...settings });
      return server;
    },
    async stopServer() {
      await server.stop();
      server = null;
    },
    async player(options = {}) {
      const page = await newPlayer(browser, options);
      pages.push(page);
      return page;
    },
  };
}
