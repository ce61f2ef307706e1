/**
 * The database's history. `PRAGMA user_version` counts the steps that a file has had.
 * A step that has been released is never edited: add another.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE races (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     finished_at TEXT NOT NULL,
     mode TEXT NOT NULL,
     rules TEXT NOT NULL,
     track TEXT NOT NULL,
     track_title TEXT NOT NULL,
     layout TEXT NOT NULL, -- a hash of the track's points
     physics INTEGER NOT NULL,
     laps INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX races_by_track ON races (track, number);

   CREATE TABLE entries (
     race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
     position INTEGER NOT NULL,
     name TEXT NOT NULL,
     colour INTEGER NOT NULL,
     bot INTEGER NOT NULL,
     status TEXT NOT NULL,
     time_ms REAL,
     points INTEGER NOT NULL,
     PRIMARY KEY (race, position)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE laps (
     race INTEGER NOT NULL,
     position INTEGER NOT NULL,
     lap INTEGER NOT NULL,
     time_ms REAL NOT NULL,
     PRIMARY KEY (race, position, lap),
     FOREIGN KEY (race, position) REFERENCES entries ON DELETE CASCADE
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE best_laps (
     layout TEXT NOT NULL,
     physics INTEGER NOT NULL,
     rules TEXT NOT NULL,
     name TEXT NOT NULL,
     time_ms REAL NOT NULL,
     race INTEGER NOT NULL REFERENCES races ON DELETE CASCADE,
     PRIMARY KEY (layout, physics, rules, name)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX best_laps_by_time ON best_laps (layout, physics, rules, time_ms, race);

   CREATE TABLE bans (address TEXT PRIMARY KEY, banned_at TEXT NOT NULL) STRICT, WITHOUT ROWID;`,
];
