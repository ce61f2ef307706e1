// A real server in this process: on loopback, with free ports and a data folder of its own. One at a time.
import { localUrl } from '../../server/addresses.ts';
import { fromCode, resolveSettings } from '../../server/config/resolve.ts';
import type { Settings } from '../../server/config/settings.ts';
import { openServer } from '../../server/server.ts';
import { keptLog } from './kept-log.ts';
import { makeScratchFolder, removeFolder } from './scratch.ts';

/** `clientFolder` serves a private build of the client in place of dist/client. CHICANE_WEBSOCKET is obeyed. */
export async function startTestServer({
  clientFolder,
  ...options
}: Partial<Settings> & { clientFolder?: string } = {}) {
  const scratch = makeScratchFolder();
  const { log, lines: logged } = keptLog();
  try {
    const websocket = process.env.CHICANE_WEBSOCKET;
    const given = fromCode({ websocket, host: '127.0.0.1', port: 0, udpPort: 0, dataDir: scratch, ...options });
    const { settings, registry, store, ...server } = await openServer(resolveSettings(given), { log, clientFolder });
    const { port, udpPort, dataDir } = settings;
    const stop = () => server.stop().finally(() => removeFolder(scratch));
    return { url: localUrl(settings), port, udpPort, dataDir, registry, store, logged, stop };
  } catch (error) {
    removeFolder(scratch);
    throw error;
  }
}
