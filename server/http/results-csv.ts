// Results as CSV, one row for each car in each race.
import { stringify } from 'csv-stringify/sync';
import { addedMs, isDisqualified } from '../../shared/racing/rules/penalties.ts';
import type { RaceRecord } from '../../shared/room/http-api.ts';

const RACE_COLUMNS = ['raceId', 'finishedAt', 'track', 'mode', 'selfReported', 'rules', 'laps'];
const ENTRY_COLUMNS = ['position', 'name', 'bot', 'status', 'timeMs', 'bestLapMs', 'lapsMs', 'points'];
/** Later additions go last, so that a script that counts columns keeps working. */
const ADDED_COLUMNS = ['kind', 'gridPosition', 'cutPenaltyMs', 'invalidLaps', 'penaltyMs', 'disqualified', 'reasons'];

/** Keeps users' text from being taken for anything else. */
export const SAFE_CSV = {
  // A driver may be called "=cmd|…", which a spreadsheet would run.
  escape_formulas: true,
  // A spreadsheet that is set to split at semicolons starts a cell after each, quoted or not.
  cast: { boolean: String, string: (text: string) => text.replace(/;(?=\s*[=+@-])/g, ";'") },
};

const FORMAT = { ...SAFE_CSV, columns: [...RACE_COLUMNS, ...ENTRY_COLUMNS, ...ADDED_COLUMNS] };

/** Yields nothing before the first read has succeeded. */
export async function* resultsCsv(races: AsyncIterable<RaceRecord>): AsyncGenerator<string> {
  // Without the byte-order mark, Excel misreads every accented name.
  let header = stringify([], { ...FORMAT, header: true, bom: true });
  for await (const race of races) {
    const rows = race.entries.map((entry) => ({
      ...race,
      raceId: race.id,
      ...entry,
      lapsMs: entry.lapsMs.join(' '),
      invalidLaps: entry.invalidLaps.join(' '),
      penaltyMs: addedMs(entry),
      disqualified: isDisqualified(entry),
      reasons: entry.penalties.map(({ reason }) => reason).join(' / '),
    }));
    yield header + stringify(rows, FORMAT);
    header = '';
  }
  yield header;
}
