// The image's health check: it asks the server at the address that the server's own settings give it.
import { existsSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { localUrl } from '../addresses.ts';
import { loadSettings } from '../config/sources.ts';

/** A container's first process is the server, or an init that has the server's command line after its own. */
const COMMAND_LINE = '/proc/1/cmdline';

const words = existsSync(COMMAND_LINE) ? readFileSync(COMMAND_LINE, 'utf8').split('\0') : [];
const text = { type: 'string' } as const;
const { values } = parseArgs({
  args: words.includes('serve') ? words.slice(words.indexOf('serve')) : [],
  options: { host: text, port: text, config: text, 'public-host': text },
  strict: false,
});
const { host, port, config, 'public-host': publicHost } = values as Record<string, string | undefined>;

const url = `${localUrl(loadSettings({ host, port, config, publicHost }, process.env).settings)}/healthz`;
const fault = await fetch(url).then(
  ({ ok, status }) => (ok ? null : `status ${status}`),
  (error) => error.cause?.code ?? error.message,
);
if (fault) console.error(`${url} failed: ${fault}.`);
process.exit(fault ? 1 : 0);
