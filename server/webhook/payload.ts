// One JSON body that Discord and Slack both accept, since each ignores the other's keys.
import { printable } from '../../shared/room/names.ts';

export interface Post {
  title: string;
  /** A table. Put names in the last column, where neither a wide nor a right-to-left one moves the others. */
  rows: readonly (readonly string[])[];
  /** Of the page that tells more, such as `results?id=…`. It is linked if the server knows its public address. */
  path?: string;
}

/** Discord's limit on `content`. Slack's on `text` is higher. */
export const MAX_MESSAGE_LENGTH = 2000;
/** Even with every character escaped, a title and a link leave room for rows. */
const MAX_CELL_LENGTH = 120;
/** Discord's message flag: the link gets no preview, which would only repeat the table. */
const SUPPRESS_EMBEDS = 4;
const ZERO_WIDTH_SPACE = '\u200b';
const SLACK_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/**
 * All of a post's words go in a code block, where neither service formats anything. A backtick could close the block,
 * so it gives way to a look-alike. Slack finds links even there, so whatever could be a link or a mention is broken.
 */
function sanitised(text: string): string {
  return [...printable(text)]
    .slice(0, MAX_CELL_LENGTH)
    .join('')
    .replaceAll('`', '\u02cb')
    .replace(/[@<]|\.(?=\p{L})|:(?=[/\p{L}])/gu, `$&${ZERO_WIDTH_SPACE}`);
}

const forSlack = (text: string) => text.replace(/[&<>]/g, (character) => SLACK_ESCAPES[character]);

export function payloadOf({ title, rows, path }: Post, site: string | null) {
  const cells = rows.map((row) => row.map(sanitised));
  const widthOf = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const lines = cells.map((row) =>
    row.map((cell, column) => (column < row.length - 1 ? cell.padStart(widthOf(column)) : cell)).join('  '),
  );
  const link = site !== null && path !== undefined ? [`${site}/${path}`] : [];
  const message = (shown: number) => {
    const more = shown < lines.length ? [`and ${lines.length - shown} more`] : [];
    return ['```', sanitised(title), ...lines.slice(0, shown), ...more, '```', ...link].join('\n');
  };
  let shown = lines.length;
  while (shown > 0 && forSlack(message(shown)).length > MAX_MESSAGE_LENGTH) shown--;
  const content = message(shown);
  return {
    content,
    allowed_mentions: { parse: [] },
    flags: SUPPRESS_EMBEDS,
    text: forSlack(content),
    unfurl_links: false,
  };
}
