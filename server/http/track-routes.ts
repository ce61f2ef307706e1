// The admin's routes that publish, replace and remove tracks.
import { Router } from 'express';
import { namesOf } from '../config/resolve.ts';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import type { AdminActions, Ask } from '../rooms/cluster-admin.ts';
import type { Store } from '../store/store.ts';
import { plainName, type TrackCatalog } from '../tracks.ts';
import { jsonBody } from './guards.ts';
import { refuse } from './replies.ts';
import { MAX_TRACK_BYTES } from './track-upload.ts';

interface TrackParts {
  settings: Settings;
  log: Log;
  store: Store;
  catalog: TrackCatalog;
}

/** Repeats an action on the servers that may have a database of their own. True if it was true on any. */
type TellOthers = (tell: (ask: Ask) => Promise<boolean | null>) => Promise<boolean>;

export function trackRoutes({ settings, log, store, catalog }: TrackParts, tellOthers: TellOthers): Router {
  const listingOf = (name: string) => catalog.listings.find((listing) => listing.name === name);
  function publishableName(typed: string): string {
    const name = plainName(typed);
    const listing = listingOf(name);
    if (listing && !listing.revision) {
      refuse(409, `${name} is built in or is a file in the tracks folder, so it can't be replaced or removed here.`);
    }
    return name;
  }

  const routes = Router();

  routes.put('/tracks/:name', jsonBody(MAX_TRACK_BYTES), async ({ params, body }, response) => {
    const name = publishableName(String(params.name));
    if (body === undefined) refuse(400, 'Send the track as the body, with `Content-Type: application/json`.');
    const publication = await store.publishedTracks.put(name, body);
    if ('refused' in publication) {
      refuse(publication.refused === 'full' ? 409 : 400, `The track was not published: ${publication.reason}.`);
    }
    const listing = listingOf(name);
    log.info({ track: name, ...publication }, 'the admin published a track');
    await tellOthers((ask) => ask('publishTrack', name, body));
    response.status(publication.replaced ? 200 : 201).json(listing);
  });

  routes.delete('/tracks/:name', async ({ params }, response) => {
    const name = publishableName(params.name);
    if (settings.tracks.some((typed) => plainName(typed) === name)) {
      refuse(409, `The server would not start again without ${name}. First take it out of ${namesOf('tracks')}.`);
    }
    const removedHere = await store.publishedTracks.remove(name);
    const removedElsewhere = await tellOthers((ask) => ask('removeTrack', name));
    if (!removedHere && !removedElsewhere) refuse(404, `No published track is called ${name}.`);
    log.info({ track: name }, 'the admin removed a track');
    response.status(204).end();
  });

  return routes;
}

/** What this server does when another was asked to publish or remove a track. */
export function trackActions({ publishedTracks }: Store): Pick<AdminActions, 'publishTrack' | 'removeTrack'> {
  return {
    async publishTrack(name, json) {
      const publication = await publishedTracks.put(name, json);
      if ('refused' in publication) throw new Error(`The track ${name} was not published here: ${publication.reason}.`);
      return true;
    },
    removeTrack: (name) => publishedTracks.remove(name),
  };
}
