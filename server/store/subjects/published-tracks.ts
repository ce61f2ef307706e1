import { createHash } from 'node:crypto';
import { buildTrack } from '../../../shared/racing/track/build.ts';
import { checkTrackSource, TrackError } from '../../../shared/racing/track/check.ts';
import type { TrackSource } from '../../../shared/racing/track/track.ts';
import { isTrackFile, readTrackFile } from '../../../shared/racing/track/track-file.ts';
import type { Database } from '../database/database.ts';

declare module '../database/database.ts' {
  interface Tables {
    publishedTracks: {
      name: string;
      title: string;
      /** JSON. */
      points: string;
      lengthM: number;
      revision: string;
      publishedAt: string;
    };
  }
}

export interface PublishedTrack {
  source: TrackSource;
  lengthM: number;
  /** A hash of the title and the points, and so the same on every server. */
  revision: string;
}

/** A refusal is a value, since any error that leaves the store's thread is taken for a fault of the database. */
export type Publication = { replaced: boolean } | { refused: 'invalid' | 'full'; reason: string };

/** Every server keeps each in memory, and lists it in every lobby. */
const MAX_PUBLISHED_TRACKS = 200;

export function publishedTrackQueries(db: Database) {
  async function put(source: TrackSource): Promise<Publication> {
    const { name, title } = source;
    const points = JSON.stringify(source.points);
    const revision = createHash('sha256').update(`${title}\n${points}`).digest('hex').slice(0, 16);
    const content = { title, points, revision, lengthM: buildTrack(source).lengthM };
    return db.transaction().execute(async (transaction) => {
      const names = await transaction.selectFrom('publishedTracks').select('name').execute();
      const replaced = names.some((row) => row.name === name);
      if (!replaced && names.length >= MAX_PUBLISHED_TRACKS) {
        return { refused: 'full', reason: `${MAX_PUBLISHED_TRACKS} are published, which is the most. Remove one` };
      }
      await transaction
        .insertInto('publishedTracks')
        .values({ name, ...content, publishedAt: new Date().toISOString() })
        .onConflict((conflict) => conflict.column('name').doUpdateSet(content))
        .execute();
      return { replaced };
    });
  }

  return {
    /** In the order in which they were first published. It is cheap enough to poll. */
    revisions(): Promise<{ name: string; revision: string }[]> {
      return db
        .selectFrom('publishedTracks')
        .select(['name', 'revision'])
        .orderBy('publishedAt')
        .orderBy('name')
        .execute();
    },

    async find(name: string): Promise<PublishedTrack | null> {
      const row = await db.selectFrom('publishedTracks').selectAll().where('name', '=', name).executeTakeFirst();
      if (!row) return null;
      const { title, points, lengthM, revision } = row;
      return { source: { name, title, points: JSON.parse(points) }, lengthM, revision };
    },

    /** `json` is a track file, or `{title, points}`. Checking it builds the track, which the ticking thread must not. */
    async put(name: string, json: unknown): Promise<Publication> {
      try {
        const naming = { name, title: name };
        return await put(
          isTrackFile(json) ? readTrackFile(json, naming) : checkTrackSource({ ...naming, ...Object(json), name }),
        );
      } catch (error) {
        if (!(error instanceof TrackError)) throw error;
        return { refused: 'invalid', reason: error.message };
      }
    },

    /** False if there was no such track. */
    async remove(name: string): Promise<boolean> {
      const deleted = await db.deleteFrom('publishedTracks').where('name', '=', name).executeTakeFirstOrThrow();
      return deleted.numDeletedRows > 0;
    },
  };
}
