// Everything that the server answers over HTTP. docs/api.md lists the routes.
import express, { type Express, Router } from 'express';
import { PROTOCOL_VERSION } from '../../shared/protocol/header.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import type { SeatReply } from '../../shared/room/messages.ts';
import type { Cluster } from '../cluster.ts';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import { VERSION } from '../package-root.ts';
import type { RoomRegistry } from '../rooms/room-registry.ts';
import { warnOfSharedAddress } from '../shared-address.ts';
import type { Store } from '../store/store.ts';
import { type TrackCatalog, trackCalled } from '../tracks.ts';
import { trustsProxy } from '../transport/trusted-proxies.ts';
import type { Webhook } from '../webhook/webhook.ts';
import { adminRoutes } from './admin-routes.ts';
import { championshipRoutes } from './championship-routes.ts';
import { clientRoutes } from './client-files.ts';
import { doctorFacts } from './doctor-facts.ts';
import { driverRoutes } from './driver-routes.ts';
import {
  answerFailure,
  jsonBody,
  noNullCharacter,
  oneRequestAtATime,
  securityHeaders,
  withoutPrefix,
  yieldToTicks,
} from './guards.ts';
import { linkPreviews } from './link-previews.ts';
import type { Metrics } from './metrics.ts';
import { passwordCheck } from './password-check.ts';
import { refuse, sendNotice } from './replies.ts';
import { resultsRoutes } from './results-routes.ts';
import { statusOfReply } from './seat-status.ts';
import { isTrackUpload } from './track-upload.ts';

export interface SiteParts {
  settings: Settings;
  log: Log;
  registry: RoomRegistry;
  store: Store;
  webhook: Webhook;
  metrics: Metrics;
  cluster: Cluster | undefined;
  catalog: TrackCatalog;
  clientFolder: string;
}

/** What `privateResults` covers, with all below each. The pages are included so that a browser asks as it opens them. */
const RESULTS_PATHS = [
  '/api/results{.csv}',
  '/api/leaderboards',
  '/api/replays',
  '/api/drivers',
  '/driver{.html}',
  '/api/championships',
  '/championship{.html}',
  '/results{.html}',
  '/replay{.html}',
];

export function createSite(parts: SiteParts): Express {
  const { settings, log, registry, store, metrics, cluster } = parts;
  const { tracks } = parts.catalog;
  const trackNamed = (name: string) => trackCalled(tracks, name) ?? refuse(404, `There is no track called ${name}.`);

  const site = express().disable('x-powered-by').disable('etag');
  site.set('trust proxy', trustsProxy(settings));
  site.use(oneRequestAtATime(), yieldToTicks(), securityHeaders, noNullCharacter);
  const readBody = jsonBody(settings.maxBodyBytes);
  site.use(withoutPrefix(settings.pathPrefix), (request, response, next) =>
    isTrackUpload(request.method, request.path) ? next() : readBody(request, response, next),
  );
  const askForPassword = passwordCheck(settings);
  if (settings.privateResults) site.use(RESULTS_PATHS, askForPassword);
  if (settings.privateMetrics) site.use('/metrics', askForPassword);

  // Always 200: a restart would end the races, and mend neither Redis nor the disk.
  site.get('/healthz', (_request, response) => {
    const problems = [
      cluster?.isUp === false && 'redis',
      store.isDegraded && 'storage',
      registry.draining && 'draining',
    ].filter(Boolean);
    response.json({ status: problems.length > 0 ? 'degraded' : 'ok', problems, version: VERSION });
  });
  site.get('/metrics', async (_request, response) => {
    response.type(metrics.contentType).send(await metrics.text({ registry, store, cluster }));
  });

  site.use('/api', gameRoutes(parts, trackNamed), resultsRoutes(store, tracks), driverRoutes(store));
  site.use('/api', championshipRoutes(store));
  site.use('/api/admin', adminRoutes(parts, trackNamed));
  site.use('/api', (request) => refuse(404, `There is no route ${request.method} /api${request.path}.`));

  if (settings.adminToken === null) {
    const advice = 'To switch it on, start the server with <code>CHICANE_ADMIN_TOKEN</code> set to a long secret.';
    site.get('/admin{.html}', (_request, response) => sendNotice(response, 404, 'The admin page is off', advice));
  }
  site.use(linkPreviews(parts), clientRoutes(parts.clientFolder));
  site.use((_request, response) => {
    sendNotice(response, 404, 'There is no such page', `<a href="${settings.pathPrefix}/">Go to the game</a>.`);
  });
  return site.use(answerFailure(log));
}

function gameRoutes(
  { settings, log, registry, cluster, catalog }: SiteParts,
  trackNamed: (name: string) => TrackSource,
): Router {
  const { name, motd, laps, rules, bots } = settings;
  const info = (): ServerInfo => ({
    name,
    motd,
    needsPassword: settings.password !== null,
    protocolVersion: PROTOCOL_VERSION,
    tracks: catalog.listings,
    defaults: { track: catalog.rotation[0], laps, rules, bots },
    trackLimits: settings.trackLimits,
  });
  /** Whatever waits on a Redis that is down would wait until it is back. */
  const unlessRedisIsDown = <Value>(ask: () => Promise<Value>, instead: Value) =>
    cluster?.whileUp(ask, instead) ?? ask();

  return Router()
    .get('/server', (_request, response) => response.json(info()))
    .get('/tracks/:name', (request, response) => response.json(trackNamed(request.params.name)))
    .get('/rooms', async (_request, response) => {
      response.json({ rooms: await unlessRedisIsDown(() => registry.publicRooms(), []) });
    })
    .post('/seats', warnOfSharedAddress(log), async (request, response) => {
      const reserve = () => registry.reserve(request.body, request.ip ?? '');
      const reply = await unlessRedisIsDown<SeatReply>(reserve, { refused: 'unavailable' });
      response.status(statusOfReply(reply)).json(reply);
    })
    .get('/doctor', (request, response) => response.json(doctorFacts(request, settings, cluster?.isUp === false)));
}
