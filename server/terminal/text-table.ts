/** Lines up cells for a terminal. Those from `firstRightAligned` on are figures. Control characters are defused. */
export function textTable(rows: readonly (readonly string[])[], firstRightAligned = Number.POSITIVE_INFINITY): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, '\ufffd')));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    cell[column >= firstRightAligned ? 'padStart' : 'padEnd'](widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
