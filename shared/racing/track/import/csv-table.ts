// A CSV file as people and spreadsheets save it: any usual separator, and numbers with a decimal point or comma.
import { CsvError, parse } from 'csv-parse/browser/esm/sync';
import { TrackError } from '../check.ts';
import { median } from './outline.ts';

export interface Row {
  line: number;
  /** Trimmed, and with no empty ones at the end. */
  cells: string[];
}

/** A comma comes last, since beside any of the others it is a decimal comma. */
const SEPARATORS = [';', '\t', '|', ','];
const SAMPLED_LINES = 200;
const MAX_LINE_LENGTH = 10_000;

/** Every row that holds anything. */
export function readRows(text: string): Row[] {
  const lines = text.split(/\r*\n|\r/);
  const long = lines.findIndex((line) => line.length > MAX_LINE_LENGTH);
  if (long >= 0) throw new TrackError(`line ${long + 1}: it is over ${MAX_LINE_LENGTH} characters long. Is this CSV?`);
  const filled = lines.map((text, index) => ({ text, line: index + 1 })).filter(({ text }) => /[^\s;,|]/.test(text));
  const sample = filled.filter(({ text }) => !text.startsWith('#')).slice(-SAMPLED_LINES);
  const separator = SEPARATORS.find(
    (mark) => 2 * sample.filter(({ text }) => text.includes(mark)).length > sample.length,
  );
  // Columns lined up with spaces become tab-separated columns, and a header's "#" stays with the first name.
  const texts = filled.map(({ text }) => (separator ? text : text.trim().replace(/^# +/, '#').replace(/ +/g, '\t')));
  const delimiter = separator ?? '\t';
  // The parser is slow on every row that is not as long as the first, so an empty one of the usual length goes first.
  const usualRow = delimiter.repeat(
    Math.max(median(texts.slice(-SAMPLED_LINES).map((text) => text.split(delimiter).length - 1)), 1),
  );
  const rows: Row[] = [];
  try {
    parse([usualRow, ...texts].join('\n'), {
      delimiter,
      record_delimiter: '\n',
      ltrim: separator !== '\t',
      relax_quotes: true,
      relax_column_count: true,
      on_record: (record: string[], { lines }) => {
        const cells = record.map((cell) => cell.trim());
        while (cells.at(-1) === '') cells.pop();
        if (cells.length > 0) rows.push({ line: filled[lines - 2].line, cells });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const { line } = filled.find(({ line }) => line > (rows.at(-1)?.line ?? 0)) ?? filled[0];
    throw new TrackError(`line ${line}: a quotation mark is out of place, or never closed`);
  }
  return rows;
}

type DecimalMark = '.' | ',';

const NUMBER: Record<DecimalMark, RegExp> = {
  '.': /^[+-]?(([1-9]\d{0,2}([, '’]\d{3})+|\d+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ',': /^[+-]?(([1-9]\d{0,2}([. '’]\d{3})+|\d+)(,\d*)?|,\d+)(e[+-]?\d+)?$/i,
};

/** After a digit, a character that was not UTF-8 is a spreadsheet's thousands separator or padding. */
const UNREADABLE_SPACE = /(?<=\d)\uFFFD/g;

/** NaN for anything but a number written with this mark. Thousands may be grouped. */
export function readNumber(cell: string, mark: DecimalMark): number {
  const text = cell.normalize('NFKC').replace('\u2212', '-').replace(UNREADABLE_SPACE, ' ').trim();
  if (!NUMBER[mark].test(text)) return NaN;
  return Number(mark === '.' ? text.replace(/[, '’]/g, '') : text.replace(/[. '’]/g, '').replace(',', '.'));
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(readNumber(cell, '.')) || !Number.isNaN(readNumber(cell, ','));
}

/** One mark holds for the whole file. 1,234 can be read either way, so the first cell that cannot decides. */
export function findDecimalMark(rows: readonly Row[]): DecimalMark {
  let undecided: { line: number; cell: string } | undefined;
  for (const { line, cells } of rows) {
    for (const cell of cells) {
      const [withPoint, withComma] = [readNumber(cell, '.'), readNumber(cell, ',')];
      if (Number.isNaN(withPoint) !== Number.isNaN(withComma)) return Number.isNaN(withPoint) ? ',' : '.';
      if (!Object.is(withPoint, withComma)) undecided ??= { line, cell };
    }
  }
  if (!undecided?.cell.includes(',')) return '.';
  const { line, cell } = undecided;
  throw new TrackError(`line ${line}: ${cell} is ambiguous: is its comma a decimal mark? Save it with decimal points`);
}
