import type { Migration } from './database/database.ts';

/**
 * The schema's history, for both databases. A database's version is the number of steps that it has had.
 * A step that has been released is never edited: add another. docs/storage.md has the rules.
 */
export const MIGRATIONS: readonly Migration[] = [
  ({ serialKey, real, strict, strictKeyed }) => [
    `CREATE TABLE races (
       number ${serialKey},
       id TEXT NOT NULL UNIQUE,
       finished_at TEXT NOT NULL,
       mode TEXT NOT NULL,
       rules TEXT NOT NULL,
       track TEXT NOT NULL,
       track_title TEXT NOT NULL,
       layout TEXT NOT NULL, -- a hash of the track's points
       physics INTEGER NOT NULL,
       laps INTEGER NOT NULL
     ) ${strict}`,
    'CREATE INDEX races_by_track ON races (track, number)',
    `CREATE TABLE entries (
       race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
       position INTEGER NOT NULL,
       name TEXT NOT NULL,
       colour INTEGER NOT NULL,
       bot INTEGER NOT NULL,
       status TEXT NOT NULL,
       time_ms ${real},
       points INTEGER NOT NULL,
       PRIMARY KEY (race, position)
     ) ${strictKeyed}`,
    `CREATE TABLE laps (
       race INTEGER NOT NULL,
       position INTEGER NOT NULL,
       lap INTEGER NOT NULL,
       time_ms ${real} NOT NULL,
       PRIMARY KEY (race, position, lap),
       FOREIGN KEY (race, position) REFERENCES entries ON DELETE CASCADE
     ) ${strictKeyed}`,
    `CREATE TABLE best_laps (
       layout TEXT NOT NULL,
       physics INTEGER NOT NULL,
       rules TEXT NOT NULL,
       name TEXT NOT NULL,
       time_ms ${real} NOT NULL,
       race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
       PRIMARY KEY (layout, physics, rules, name)
     ) ${strictKeyed}`,
    'CREATE INDEX best_laps_by_time ON best_laps (layout, physics, rules, time_ms, race)',
    `CREATE TABLE bans (address TEXT PRIMARY KEY, banned_at TEXT NOT NULL) ${strictKeyed}`,
  ],

  ({ bytes, strict, strictKeyed }) => [
    'ALTER TABLE bans ADD name TEXT',
    // A replay is stored before its race, so neither table refers to `races`.
    `CREATE TABLE replays (id TEXT PRIMARY KEY, size INTEGER NOT NULL, stored_at TEXT NOT NULL) ${strictKeyed}`,
    'CREATE INDEX replays_by_age ON replays (stored_at)',
    `CREATE TABLE replay_parts (
       id TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
       part INTEGER NOT NULL,
       bytes ${bytes} NOT NULL,
       PRIMARY KEY (id, part)
     ) ${strict}`,
  ],

  () => [
    "ALTER TABLE races ADD kind TEXT NOT NULL DEFAULT 'race'",
    'CREATE INDEX races_by_kind ON races (kind, number)',
    'CREATE INDEX races_by_kind_and_track ON races (kind, track, number)',
    'ALTER TABLE entries ADD grid_position INTEGER',
    'ALTER TABLE entries ADD cut_penalty_ms INTEGER NOT NULL DEFAULT 0',
    'ALTER TABLE laps ADD valid INTEGER NOT NULL DEFAULT 1',
  ],

  () => ['ALTER TABLE best_laps ADD ghost TEXT'],

  ({ real, strictKeyed }) => [
    `CREATE TABLE penalties (
       id TEXT PRIMARY KEY,
       race INTEGER NOT NULL,
       position INTEGER NOT NULL,
       add_ms INTEGER, -- null for a disqualification
       reason TEXT NOT NULL,
       at_ms ${real},
       given_at TEXT NOT NULL,
       FOREIGN KEY (race, position) REFERENCES entries ON DELETE CASCADE
     ) ${strictKeyed}`,
    'CREATE INDEX penalties_by_entry ON penalties (race, position)',
  ],

  ({ real, strict }) => [
    `CREATE TABLE published_tracks (
       name TEXT PRIMARY KEY,
       revision TEXT NOT NULL,
       published_at TEXT NOT NULL,
       title TEXT NOT NULL,
       length_m ${real} NOT NULL,
       points TEXT NOT NULL -- last, so that SQLite reads the other columns without it
     ) ${strict}`,
  ],

  ({ real, strictKeyed }) => [
    `CREATE TABLE drivers (
       id TEXT PRIMARY KEY,
       name TEXT NOT NULL,
       folded_name TEXT NOT NULL UNIQUE,
       created_at TEXT NOT NULL,
       banned_at TEXT,
       revision INTEGER NOT NULL UNIQUE
     ) ${strictKeyed}`,
    `CREATE TABLE driver_keys (hash TEXT PRIMARY KEY, driver_id TEXT NOT NULL REFERENCES drivers) ${strictKeyed}`,
    'CREATE INDEX driver_keys_by_driver ON driver_keys (driver_id)',
    'ALTER TABLE entries ADD driver_id TEXT REFERENCES drivers',
    'CREATE INDEX entries_by_driver ON entries (driver_id, race)',
    'ALTER TABLE laps ADD ranked INTEGER NOT NULL DEFAULT 1', // 0 keeps a lap off the leaderboards
    // The primary key gains a column, which SQLite can do only by copying the table.
    `CREATE TABLE owned_laps (
       layout TEXT NOT NULL,
       physics INTEGER NOT NULL,
       rules TEXT NOT NULL,
       name TEXT NOT NULL,
       driver_id TEXT NOT NULL, -- empty for a lap that belongs to nobody
       time_ms ${real} NOT NULL,
       race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
       ghost TEXT,
       PRIMARY KEY (layout, physics, rules, name, driver_id)
     ) ${strictKeyed}`,
    "INSERT INTO owned_laps SELECT layout, physics, rules, name, '', time_ms, race, ghost FROM best_laps",
    'DROP TABLE best_laps',
    'ALTER TABLE owned_laps RENAME TO best_laps',
    'CREATE INDEX best_laps_by_time ON best_laps (layout, physics, rules, time_ms, race)',
    'CREATE INDEX best_laps_by_driver ON best_laps (driver_id)',
  ],

  ({ strictKeyed }) => [
    `CREATE TABLE championships (
       id TEXT PRIMARY KEY,
       name TEXT NOT NULL,
       points TEXT NOT NULL, -- JSON
       created_at TEXT NOT NULL
     ) ${strictKeyed}`,
    `CREATE TABLE rosters (
       championship_id TEXT NOT NULL REFERENCES championships ON DELETE CASCADE,
       driver_id TEXT NOT NULL REFERENCES drivers,
       PRIMARY KEY (championship_id, driver_id)
     ) ${strictKeyed}`,
    `CREATE TABLE rounds (
       code TEXT PRIMARY KEY,
       championship_id TEXT NOT NULL REFERENCES championships ON DELETE CASCADE,
       place INTEGER NOT NULL,
       track TEXT NOT NULL,
       starts_at TEXT,
       sessions TEXT NOT NULL, -- JSON
       session INTEGER NOT NULL,
       due_at TEXT,
       held INTEGER NOT NULL,
       restarts INTEGER NOT NULL,
       UNIQUE (championship_id, place)
     ) ${strictKeyed}`,
    `CREATE TABLE round_results (
       code TEXT NOT NULL REFERENCES rounds ON DELETE CASCADE,
       session INTEGER NOT NULL,
       race INTEGER NOT NULL UNIQUE REFERENCES races ON DELETE CASCADE,
       PRIMARY KEY (code, session)
     ) ${strictKeyed}`,
  ],
];
