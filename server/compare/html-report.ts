import { ARMS } from '../../shared/lab/arms.ts';
import { barChart, colourOf, sweepChart } from './charts.ts';
import { groupsOf, type Report } from './report.ts';
import { figureRows, spreadRows } from './text-report.ts';
import { FOOTNOTE, heading, KEY_LINES, written } from './wording.ts';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; } h2 { margin-top: 2rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 1.5rem 2.5rem; }
figure { margin: 0; } figcaption { font-weight: 600; margin-bottom: .4rem; }
svg { width: 100%; font-size: 12px; fill: currentColor; }
.arms { list-style: none; padding: 0; columns: 26rem; }
.arms i { display: inline-block; width: .8em; height: .8em; margin-right: .5em; border-radius: 2px; }
.scroll { overflow-x: auto; margin-bottom: 1.5rem; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: .25rem .6rem; text-align: right; border-bottom: 1px solid #8884; }
th:first-child { text-align: left; } tbody th { font-weight: 400; }`;

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const each = (tag: string, texts: readonly string[]) =>
  texts.map((text) => `<${tag}>${escaped(text)}</${tag}>`).join('');

function table([head, ...rows]: string[][]): string {
  const body = rows.map(([label, ...cells]) => `<tr>${each('th', [label])}${each('td', cells)}</tr>`).join('\n');
  return `<div class="scroll"><table><thead><tr>${each('th', head)}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** One file, with no script and nothing to fetch. */
export function htmlReport(report: Report): string {
  const groups = groupsOf(report.arms);
  const hasSpread = report.seeds.length > 1;
  const chart = groups.length > 1 ? sweepChart : barChart;
  const charts = KEY_LINES.map(
    ({ figure, label }) => `<figure><figcaption>${label}</figcaption>${chart(report.arms, figure, label)}</figure>`,
  );
  const arms = groups[0].map(
    ({ arm }) => `<li><i style="background:${colourOf(arm)}"></i><b>${arm}</b>: ${ARMS[arm].about}</li>`,
  );
  const tables = groups.map(
    (rows) =>
      `<h2>At ${written(rows[0].rttMs)} ms round trip</h2>${table(figureRows(rows))}${hasSpread ? table(spreadRows(rows)) : ''}`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chicane: server or peer-to-peer?</title>
<style>${STYLE}</style>
<h1>Server or peer-to-peer?</h1>
<p>${escaped(heading(report))}</p>
<h2>Verdict</h2>
<ul>${each('li', report.verdict)}</ul>
<h2>Key figures</h2>
<ul class="arms">${arms.join('')}</ul>
<p>Lower is better.${hasSpread && groups.length === 1 ? ' The thin line on a bar is the spread across seeds.' : ''}</p>
<div class="charts">${charts.join('\n')}</div>
${tables.join('\n')}
<p>${FOOTNOTE}</p>
</html>
`;
}
