import { ARMS } from '../../shared/lab/arms.ts';
import { limitsOf } from '../../shared/lab/comparison/judge.ts';
import { type JudgedRow, type Report, rowsByPoint } from '../../shared/lab/comparison/report.ts';
import {
  OVER_LIMIT,
  playerFigureTables,
  playersTable,
  pooledTables,
  splitColumns,
  type Table,
} from '../../shared/lab/comparison/tables.ts';
import { heading, KEY_FIGURES, labelsOf, written } from '../../shared/lab/comparison/wording.ts';
import { elements, escaped } from '../markup.ts';
import { barChart, colourOf, hasValues, sweepChart } from './charts.ts';

/** The columns of figures that fit the page, and a phone. Each table is written out for both. */
const MAX_COLUMNS = { wide: 9, narrow: 3 };

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
body { max-width: 68rem; margin: 1.5rem auto; padding: 0 1rem; }
h1 { font-size: 1.1rem; margin: 0; } h2, summary { font-size: 1.4rem; font-weight: 700; margin: 2rem 0 .5rem; }
h3 { margin: 1.5rem 0 0; } summary { cursor: pointer; margin-top: 1rem; }
.note { opacity: .75; margin: .2rem 0 .6rem; }
.lead { font-size: 1.3rem; line-height: 1.35; font-weight: 600; margin: 1rem 0; padding: .8rem 1rem;
  border-left: 5px solid #2f9e44; background: #8881; }
.lead.poor { border-color: #e03131; } .sweep .lead { font-size: 1rem; margin: .5rem 0; padding: .5rem 1rem; }
ul { padding-left: 1.2rem; } li { margin-bottom: .3rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 26rem), 1fr)); gap: 1.5rem 3rem; }
.sweep .charts { grid-template-columns: repeat(auto-fill, minmax(min(100%, 20rem), 1fr)); }
figure { margin: 0; } figcaption { font-weight: 600; margin-bottom: .4rem; }
svg { width: 100%; font-size: 12px; fill: currentColor; }
.bars { display: grid; grid-template-columns: fit-content(55%) 1fr auto; gap: 0 .6rem; font-size: .87rem; }
.bars span { overflow-wrap: anywhere; } .bars b { font-weight: 400; text-align: right; }
.bars div { position: relative; display: flex; align-items: center; } .bars i { height: .9rem; }
.bars .cut { mask: linear-gradient(to right, #000 80%, transparent); }
.bars u { position: absolute; inset-block: 0; border-left: 1px dashed; }
.arms { list-style: none; padding: 0; columns: 26rem; } .arms li { break-inside: avoid; }
.arms i { display: inline-block; width: .8em; height: .8em; margin-right: .5em; border-radius: 2px; }
table { width: 100%; margin-bottom: 1rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .4rem; text-align: right; border-bottom: 1px solid #8884; }
th { overflow-wrap: anywhere; } thead th { vertical-align: bottom; white-space: pre-line; }
.words { text-align: left; font-weight: 400; } thead .words { font-weight: 700; }
.over { color: light-dark(#c92a2a, #ff8787); font-weight: 700; }
.narrow { display: none; }
@media (max-width: 52rem) {
  .wide { display: none; } .narrow { display: block; } table { font-size: .87rem; table-layout: fixed; }
  thead .words:last-child { width: 48%; }
  th:first-child { width: 30%; } th, td { padding: .25rem .2rem; } .lead { font-size: 1.1rem; }
}`;

function tableMarkup({ head, body, wordColumns }: Table): string {
  const cell = (tag: string, text: string, column: number) => {
    const kind =
      column < wordColumns ? ' class="words"' : tag === 'td' && text.endsWith(OVER_LIMIT) ? ' class="over"' : '';
    return `<${tag}${kind}>${escaped(text)}</${tag}>`;
  };
  const titles = head[0].map((_, column) =>
    cell('th', head.map((cells) => cells[column] || '\u00a0').join('\n'), column),
  );
  const rows = body.map((cells) =>
    cells.map((text, column) => cell(column === 0 ? 'th' : 'td', text, column)).join(''),
  );
  return `<table><thead><tr>${titles.join('')}</tr></thead><tbody><tr>${rows.join('</tr>\n<tr>')}</tr></tbody></table>`;
}

function section(table: Table): string {
  const { title, note, head, body, wordColumns } = table;
  // On a phone, the words and the figures of a table that has much of both go one above the other.
  const wordsOnly = {
    ...table,
    head: head.map((cells) => cells.slice(0, wordColumns)),
    body: body.map((cells) => cells.slice(0, wordColumns)),
  };
  const withoutWords = (cells: string[]) => cells.toSpliced(1, wordColumns - 1);
  const figuresOnly = { ...table, head: head.map(withoutWords), body: body.map(withoutWords), wordColumns: 1 };
  const narrow = [...(wordColumns > 1 ? [wordsOnly] : []), ...splitColumns(figuresOnly, MAX_COLUMNS.narrow)];
  return `<h3>${escaped(title)}</h3>${note ? `<p class="note">${escaped(note)}</p>` : ''}
<div class="wide">${splitColumns(table, MAX_COLUMNS.wide).map(tableMarkup).join('')}</div>
<div class="narrow">${narrow.map(tableMarkup).join('')}</div>`;
}

function verdict({ verdict, recommended, sweep }: Report): string {
  const leads = (sweep ?? [{ recommended }]).map(
    (point, index) => `<p class="lead${point.recommended?.goodEnough ? '' : ' poor'}">${escaped(verdict[index])}</p>`,
  );
  return `${leads.join('')}<ul>${elements('li', verdict.slice(leads.length))}</ul>`;
}

function charts(report: Report): string {
  const { arms, game, sweep } = report;
  const figures = KEY_FIGURES.filter((figure) => hasValues(arms, figure)).map((figure) => {
    const limit = limitsOf(game).find((each) => each.figure === figure)?.most;
    const chart = (sweep ? sweepChart : barChart)(arms, figure, limit);
    return `<figure>${elements('figcaption', [labelsOf(game)[figure]])}${chart}</figure>`;
  });
  const legend = [...new Set(arms.map(({ arm }) => arm))].map(
    (arm) => `<li><i style="background:${colourOf(arm)}"></i><b>${arm}</b>: ${escaped(ARMS[arm].about)}</li>`,
  );
  const cut = sweep ? '' : ', and a bar that fades runs off its chart';
  return `<h2>Key figures</h2>
<p class="note">Lower is better. Each figure is the worst that any player had, but contacts are everyone’s together.
A dashed line is the limit${cut}.</p>
<ul class="arms">${legend.join('')}</ul>
<div class="charts">${figures.join('\n')}</div>`;
}

/** One file, with no script and nothing to fetch. */
export function htmlReport(report: Report): string {
  const players = (rows: JudgedRow[]) =>
    [playersTable(rows), ...playerFigureTables(report, rows)].map(section).join('\n');
  const pooled = (rows: JudgedRow[]) => pooledTables(report, rows).map(section).join('\n');
  const points = rowsByPoint(report).map(
    (rows) =>
      `<details><summary>At ${written(rows[0].rttMs)} ms round trip</summary>${players(rows)}${pooled(rows)}</details>`,
  );
  const parts = report.sweep
    ? [charts(report), ...points]
    : [players(report.arms), charts(report), '<h2>Every figure</h2>', pooled(report.arms)];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chicane: server or peer-to-peer?</title>
<style>${STYLE}</style>
<body${report.sweep ? ' class="sweep"' : ''}>
<h1>Server or peer-to-peer?</h1>
${verdict(report)}
<p class="note">${[`${heading(report)}.`, ...report.notes].map(escaped).join('<br>')}</p>
${parts.join('\n')}
</body>
</html>
`;
}
