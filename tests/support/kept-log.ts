import { createLog } from '../../server/log.ts';

/** The server's own log, with each line kept as an object in `lines`. */
export function keptLog() {
  const lines = [];
  return { lines, log: createLog('info', { write: (line) => lines.push(JSON.parse(line)) }) };
}
