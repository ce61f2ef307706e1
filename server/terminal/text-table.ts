/** Names come from users and their files, and must not be able to send escape sequences to the terminal. */
export const replaceControls = (text: string): string => text.replace(/\p{Cc}/gu, '\ufffd');

/** Lines up cells for a terminal, with control characters replaced. Columns from `firstRightAligned` on are figures. */
export function textTable(rows: readonly (readonly string[])[], firstRightAligned = Number.POSITIVE_INFINITY): string {
  const cells = rows.map((row) => row.map(replaceControls));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    cell[column >= firstRightAligned ? 'padStart' : 'padEnd'](widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
