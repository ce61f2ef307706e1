// Every result as CSV, one row for each car in each race.
import { setImmediate } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import type { ResultsTable } from '../store/results-table.ts';

const RACE_COLUMNS = ['raceId', 'finishedAt', 'track', 'mode', 'selfReported', 'rules', 'laps'];
const ENTRY_COLUMNS = ['position', 'name', 'bot', 'status', 'timeMs', 'bestLapMs', 'lapsMs', 'points'];

/** Few enough that reading them never makes a tick late. */
const RACES_A_CHUNK = 10;

export async function* resultsCsv(table: ResultsTable, track: string | undefined): AsyncGenerator<string> {
  let before: string | undefined;
  for (let isFirst = true; isFirst || before !== undefined; isFirst = false) {
    const races = table.list({ limit: RACES_A_CHUNK, before, track });
    const rows = races.flatMap((race) =>
      race.entries.map((entry) => ({ ...race, raceId: race.id, ...entry, lapsMs: entry.lapsMs.join(' ') })),
    );
    yield stringify(rows, {
      columns: [...RACE_COLUMNS, ...ENTRY_COLUMNS],
      header: isFirst,
      // Without the mark, Excel misreads every accented name.
      bom: isFirst,
      // A driver may be called "=cmd|…", which a spreadsheet would run.
      escape_formulas: true,
      // One that is set to split at semicolons starts a cell after each, quoted or not.
      cast: { boolean: String, string: (text) => text.replace(/;(?=\s*[=+@-])/g, ";'") },
    });
    before = races.length === RACES_A_CHUNK ? races.at(-1)?.id : undefined;
    await setImmediate();
  }
}
