import { type Report, rowsByPoint } from '../../shared/lab/comparison/report.ts';
import {
  playerFigureTables,
  playersTable,
  pooledTables,
  splitColumns,
  type Table,
} from '../../shared/lab/comparison/tables.ts';
import { heading, written } from '../../shared/lab/comparison/wording.ts';
import { replaceControls, textTable } from '../terminal/text-table.ts';

const WRAPPED_LINE = /(.{1,110})(?: |$)/g;
/** About what 120 columns of a terminal hold. */
const MAX_COLUMNS = 7;

function tableText(table: Table): string {
  const parts = splitColumns(table, MAX_COLUMNS).map(({ head, body }) =>
    textTable([...head, ...body], table.wordColumns),
  );
  return [table.title, parts.join('\n\n'), ...(table.note ? [table.note] : [])].join('\n');
}

function bulletList(title: string, sentences: readonly string[]): string[] {
  const bullets = sentences.map(
    (sentence) => `- ${replaceControls(sentence).replace(WRAPPED_LINE, '$1\n  ').trimEnd()}`,
  );
  return bullets.length > 0 ? [[title, ...bullets].join('\n')] : [];
}

/** The verdict comes last, where a terminal leaves it in view. */
export function textReport(report: Report): string {
  const tables = rowsByPoint(report).flatMap((rows) => [
    ...(report.sweep || report.source === 'measured'
      ? [`At ${written(rows[0].rttMs)} ms round trip to the server`]
      : []),
    ...[playersTable(rows), ...pooledTables(report, rows), ...playerFigureTables(report, rows)].map(tableText),
  ]);
  const sentences = [...bulletList('Verdict', report.verdict), ...bulletList('Notes', report.notes)];
  return [replaceControls(heading(report)), ...tables, ...sentences].join('\n\n');
}
