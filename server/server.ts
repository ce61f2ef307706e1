// Puts the parts of a server together, and takes them apart in the reverse order.
import { join } from 'node:path';
import { claimPort, clusterAddress, explainBindError, publicUrl } from './addresses.ts';
import type { Settings } from './config/settings.ts';
import { Metrics } from './http/metrics.ts';
import { createSite } from './http/site.ts';
import { createLog, type Log } from './log.ts';
import { PACKAGE_ROOT, VERSION } from './package-root.ts';
import { RoomRegistry } from './rooms/room-registry.ts';
import { Store } from './store/store.ts';
import { TrackCatalog } from './tracks.ts';
import { openWebPort } from './transport/web-port.ts';
import { savingAndPosting } from './webhook/race-posts.ts';
import { Webhook } from './webhook/webhook.ts';

interface OpenServer {
  /** With the ports that were opened in place of 0. */
  settings: Settings;
  /** The `.local` link, if it is announced. */
  announcedUrl: string | null;
  registry: RoomRegistry;
  store: Store;
  stop(): Promise<void>;
}

interface Overrides {
  log?: Log;
  clientFolder?: string;
}

/** Leaves nothing open if it throws. */
export async function openServer(asked: Settings, overrides: Overrides = {}): Promise<OpenServer> {
  const { log = createLog(asked.logLevel), clientFolder = join(PACKAGE_ROOT, 'dist', 'client') } = overrides;
  await using parts = new AsyncDisposableStack();

  const settings = { ...asked, port: await claimPort(asked) };
  const store = parts.adopt(await Store.open(settings, log), (store) => store.close());
  const catalog = new TrackCatalog(store, settings.tracks, log);
  const { tracks, rotation } = catalog;

  const { redisUrl } = settings;
  const cluster =
    redisUrl === null
      ? undefined
      : await (await import('./cluster.ts')).Cluster.connect(redisUrl, clusterAddress(settings), log);
  parts.defer(() => cluster?.close());

  // The web port opens after the registry, but must also close after it, so that the players are told why.
  const sockets = parts.use(new AsyncDisposableStack());
  const metrics = new Metrics();
  const webhook = parts.adopt(new Webhook(settings.webhookUrl, publicUrl(settings), log), (hook) => hook.close());
  const [saveRace, drivers] = [savingAndPosting(store, webhook, log), store.drivers];
  const findRound = store.queries.rounds.find;
  const registryOptions = { settings, log, tracks, rotation, cluster, saveRace, drivers, findRound, observer: metrics };
  const registry = await RoomRegistry.open(registryOptions).catch((error) => {
    throw explainBindError(error, settings, 'udpPort');
  });
  parts.defer(() => registry.close());
  settings.udpPort = registry.udpPort;
  store.bans.follow((addresses) => registry.setBans(addresses));
  cluster?.watch();

  const site = createSite({ settings, log, registry, store, webhook, metrics, cluster, catalog, clientFolder });
  const web = sockets.adopt(await openWebPort(settings, log, site), (web) => web.close());
  const announcement = settings.lan ? (await import('./lan.ts')).announce(settings, log) : null;
  parts.defer(() => announcement?.withdraw());

  const { port, udpPort } = settings;
  log.info({ version: VERSION, port, udpPort, websocket: web.kind, tracks: tracks.length }, 'listening');
  const running = parts.move();
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= running.disposeAsync().then(() => log.info('stopped'));
    return stopped;
  };
  return { settings, announcedUrl: announcement?.url ?? null, registry, store, stop };
}
