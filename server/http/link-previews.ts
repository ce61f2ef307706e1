// Open Graph tags, from which a chat app draws the card under a link. Its crawler runs no script.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Router } from 'express';
import { within } from '../../shared/connection/platform.ts';
import { formatTime } from '../../shared/racing/format-time.ts';
import { isDisqualified } from '../../shared/racing/rules/penalties.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { ListedRace } from '../../shared/room/http-api.ts';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import { escaped } from '../markup.ts';
import { nullIfMissing } from '../missing-file.ts';
import { isCode } from '../rooms/room-codes.ts';
import { layoutOf } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import { type TrackCatalog, trackCalled } from '../tracks.ts';
import { NODE_TIMERS } from '../transport/node-timers.ts';

interface PreviewParts {
  settings: Settings;
  log: Log;
  store: Store;
  catalog: TrackCatalog;
  clientFolder: string;
}

interface Preview {
  title: string;
  description: string;
}

type Describe = (query: URLSearchParams) => Promise<Preview | null> | Preview | null;

/** A page does not wait longer for its tags, so it loads while the database is down. */
const LOOKUP_LIMIT_MS = 1000;
const PODIUM = 3;
const NOTHING_TO_INSTALL = 'It runs in the browser, with nothing to install.';
const SESSION_WORDS = { race: 'Race', qualifying: 'Qualifying', practice: 'Practice', trial: 'Time trial' };

/** Answers only where it has something to say, and leaves every other request to the plain page. */
export function linkPreviews({ settings, log, store, catalog, clientFolder }: PreviewParts): Router {
  const { races, rounds, championships, leaderboards } = store.queries;
  // The game's page asks for no password, so it tells nothing from results that are private.
  const isPublic = !settings.privateResults;

  // No open room is looked at, or the page would tell a guesser which codes exist. A round's code is published.
  async function room(code: string): Promise<Preview> {
    const round = isPublic && isCode(code, 'round') ? await rounds.find(code) : undefined;
    if (!round)
      return {
        title: `You are invited to race on ${settings.name}`,
        description: `Room ${code}. ${NOTHING_TO_INSTALL}`,
      };
    const track = trackCalled(catalog.tracks, round.track)?.title ?? round.track;
    return { title: `${round.championshipName}: round ${round.number} at ${track}`, description: NOTHING_TO_INSTALL };
  }
  async function trial(track: TrackSource, rival: string | null): Promise<Preview> {
    const lap = isPublic && rival ? await leaderboards.lapOf(layoutOf(track), 'classic', rival) : null;
    const challenge = lap ? `Beat ${formatTime(lap.timeMs)} by ${lap.name}.` : 'Set your fastest lap.';
    return { title: `Time trial at ${track.title}`, description: `${challenge} ${NOTHING_TO_INSTALL}` };
  }
  const invitation: Describe = (query) => {
    const code = query.get('room')?.toUpperCase() ?? '';
    if (isCode(code, 'room') || isCode(code, 'round')) return room(code);
    const track = trackCalled(catalog.tracks, query.get('trial') ?? '');
    return track ? trial(track, query.get('ghost')) : null;
  };
  const result: Describe = async (query) => {
    const id = query.get('id');
    const race = id ? await races.find(id) : undefined;
    return race ? previewOfRace(race) : null;
  };
  const championship: Describe = async (query) => {
    const found = await championships.find(query.get('id') ?? '');
    const leaders = found?.standings.filter(({ points }) => points > 0).slice(0, PODIUM) ?? [];
    const table = leaders.map(({ position, name, points }) => `${position}. ${name} (${points})`).join(' · ');
    return found ? { title: found.name, description: table || 'Nobody has scored yet.' } : null;
  };
  const pages: Record<string, Describe> = { index: invitation, results: result, replay: result, championship };

  const routes = Router();
  for (const [page, describe] of Object.entries(pages)) {
    routes.get(page === 'index' ? '/' : `/${page}`, async (request, response, next) => {
      const query = new URLSearchParams(request.url.replace(/^[^?]*/, ''));
      const preview = await within(NODE_TIMERS, LOOKUP_LIMIT_MS, Promise.resolve(describe(query))).catch((err) =>
        log.warn({ err, path: request.path }, 'a page went without its preview tags'),
      );
      // With a trailing slash the page's relative URLs would break, so it must be redirected first.
      if (!preview || /.\/$/.test(request.path)) return next();
      const html = await readFile(join(clientFolder, `${page}.html`), 'utf8').catch(nullIfMissing);
      if (html === null) return next();
      response.type('html').send(html.replace('</head>', (end) => tagsOf(preview, settings.name) + end));
    });
  }
  return routes;
}

function previewOfRace({ kind, trackTitle, selfReported, entries }: ListedRace): Preview {
  const podium = entries
    .filter((entry) => entry.timeMs !== null && !isDisqualified(entry))
    .slice(0, PODIUM)
    .map(({ position, name, timeMs }) => `${position}. ${name} ${formatTime(timeMs)}`);
  return {
    title: `${SESSION_WORDS[kind]} at ${trackTitle}${selfReported ? ' (self-reported)' : ''}`,
    description: podium.join(' · ') || 'Nobody is classified with a time.',
  };
}

function tagsOf({ title, description }: Preview, siteName: string): string {
  const tags = Object.entries({ type: 'website', site_name: siteName, title, description });
  return tags.map(([name, text]) => `<meta property="og:${name}" content="${escaped(text)}">\n`).join('');
}
