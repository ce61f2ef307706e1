// Every query of the results database.
import { createHash } from 'node:crypto';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import type { Rules } from '../../shared/racing/rules/setup.ts';
import { PHYSICS_VERSION } from '../../shared/racing/sim/step.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { BestLap, Board, RaceEntry, RaceRecord } from '../../shared/room/http-api.ts';
import { transaction } from './database.ts';
import type { FinishedRace } from './finished-race.ts';

export interface StampedRace extends Pick<FinishedRace, 'mode' | 'setup' | 'results'> {
  id: string;
  finishedAt: string;
}

export interface RaceQuery {
  limit: number;
  /** Only races older than the one with this id. */
  before?: string;
  track?: string;
}

/** A leaderboard that holds laps, under the name that its track had when the newest of them was set. */
export type StoredBoard = Omit<Board, 'removed'>;

type RaceRow = Omit<RaceRecord, 'selfReported' | 'entries'> & { number: number };
type EntryRow = Omit<RaceEntry, 'bot' | 'bestLapMs' | 'lapsMs'> & { bot: number; laps: string };

const RACES = `SELECT number, id, finished_at AS finishedAt, mode, rules, track, track_title AS trackTitle, laps FROM races`;

const SQL = {
  addRace: `INSERT INTO races (id, finished_at, mode, rules, track, track_title, layout, physics, laps)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  addEntry: 'INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
  addLap: 'INSERT INTO laps VALUES (?, ?, ?, ?)',
  offerBestLap: `INSERT INTO best_laps VALUES (?, ?, ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET time_ms = excluded.time_ms, race = excluded.race
                 WHERE excluded.time_ms < time_ms`,
  race: `${RACES} WHERE id = ?`,
  races: `${RACES} WHERE number < ? ORDER BY number DESC LIMIT ?`,
  racesOnTrack: `${RACES} WHERE track = ? AND number < ? ORDER BY number DESC LIMIT ?`,
  entries: `SELECT position, name, colour, bot, status, time_ms AS timeMs, points,
                   (SELECT json_group_array(time_ms ORDER BY lap) FROM laps
                    WHERE laps.race = entries.race AND laps.position = entries.position) AS laps
            FROM entries WHERE race = ? ORDER BY position`,
  bestLaps: `SELECT name, time_ms AS timeMs, id AS raceId, finished_at AS finishedAt
             FROM best_laps AS best JOIN races ON number = race
             WHERE best.layout = ? AND best.physics = ? AND best.rules = ? ORDER BY time_ms, race LIMIT ?`,
  boards: `SELECT track, track_title AS trackTitle, rules, layout FROM races
           WHERE number IN (SELECT MAX(race) FROM best_laps WHERE physics = ? GROUP BY layout, rules)
           ORDER BY number DESC`,
};

export class ResultsTable {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  add({ id, finishedAt, mode, setup, results }: StampedRace): void {
    const { track, rules, laps } = setup;
    const layout = layoutOf(track);
    transaction(this.#database, () => {
      const header = [id, finishedAt, mode, rules, track.name, track.title, layout, PHYSICS_VERSION, laps];
      const race = this.#prepared(SQL.addRace).run(...header).lastInsertRowid;
      for (const { position, name, colour, bot, status, timeMs, points, lapsMs, bestLapMs } of results) {
        this.#prepared(SQL.addEntry).run(race, position, name, colour, Number(bot), status, timeMs, points);
        for (const [index, lapMs] of lapsMs.entries()) this.#prepared(SQL.addLap).run(race, position, index + 1, lapMs);
        // A leaderboard holds only players' laps that the server timed itself.
        if (mode === 'server' && !bot && bestLapMs !== null) {
          this.#prepared(SQL.offerBestLap).run(layout, PHYSICS_VERSION, rules, name, bestLapMs, race);
        }
      }
    });
  }

  find(id: string): RaceRecord | undefined {
    return this.#all<RaceRow>(SQL.race, id).map((row) => this.#withEntries(row))[0];
  }

  /** Newest first. */
  list({ limit, before, track }: RaceQuery): RaceRecord[] {
    const below =
      before === undefined ? Number.MAX_SAFE_INTEGER : (this.#all<RaceRow>(SQL.race, before)[0]?.number ?? 0);
    const rows =
      track === undefined
        ? this.#all<RaceRow>(SQL.races, below, limit)
        : this.#all<RaceRow>(SQL.racesOnTrack, track, below, limit);
    return rows.map((row) => this.#withEntries(row));
  }

  /** Each name's best lap, fastest first. Laps compare only on the same points, physics and rules. */
  bestLaps(track: TrackSource | { layout: string }, rules: Rules, limit: number): BestLap[] {
    const layout = 'layout' in track ? track.layout : layoutOf(track);
    return this.#all<BestLap>(SQL.bestLaps, layout, PHYSICS_VERSION, rules, limit);
  }

  /** The one with the newest best lap comes first. */
  boards(): StoredBoard[] {
    return this.#all<StoredBoard>(SQL.boards, PHYSICS_VERSION);
  }

  #withEntries({ number, ...race }: RaceRow): RaceRecord {
    const entries = this.#all<EntryRow>(SQL.entries, number).map(({ laps, ...entry }) => {
      const lapsMs: number[] = JSON.parse(laps);
      return { ...entry, bot: entry.bot === 1, bestLapMs: lapsMs.length > 0 ? Math.min(...lapsMs) : null, lapsMs };
    });
    return { ...race, selfReported: race.mode === 'p2p', entries };
  }

  #all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

export function layoutOf(track: TrackSource): string {
  return createHash('sha256').update(JSON.stringify(track.points)).digest('hex').slice(0, 16);
}
