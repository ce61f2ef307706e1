import { Command, Option } from 'commander';
import { FILE_VARIABLE, SettingsError } from '../config/resolve.ts';
import { flagOf, SETTING_GROUPS, type Setting, variableOf } from '../config/settings.ts';
import type { Flags, LoadedSettings } from '../config/sources.ts';
import { UsageError } from '../terminal/usage.ts';

/** `docker stop` kills the process after ten seconds, so the server gives up just before that. */
const STOP_LIMIT_MS = 9000;
/** Ctrl-C arrives twice under npm: from the terminal, and passed on by the parent. */
const SAME_SIGNAL_MS = 1000;

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('run the server')
    .option('--config <file>', `A YAML or JSON file of settings (env: ${FILE_VARIABLE})`)
    .addHelpText(
      'after',
      `\nEach flag is also a variable and a key in the file: ${flagOf('udpPort')}, ${variableOf('udpPort')}, udpPort.` +
        '\nVariables are also read from .env in the current folder.' +
        '\nA flag wins over a variable, a variable over .env, and .env over the file.',
    );
  for (const [group, settings] of Object.entries(SETTING_GROUPS)) {
    for (const [key, setting] of Object.entries(settings))
      command.addOption(optionFor(key, setting).helpGroup(`${group}:`));
  }
  return command.action(async (flags: Flags) => {
    try {
      const { loadSettings } = await import('../config/sources.ts');
      await serve(loadSettings(flags, process.env));
    } catch (error) {
      throw error instanceof SettingsError ? new UsageError(error.message) : error;
    }
  });
}

/** The default is only described, so that a flag that was not given can't override a variable. */
function optionFor(key: string, { kind, help, default: byDefault }: Setting<unknown>): Option {
  const argument = kind.placeholder === null ? '[true|false]' : `<${kind.placeholder}>`;
  const shown = String(byDefault ?? '');
  return new Option(`${flagOf(key)} ${argument}`, shown ? `${help} (default: ${shown})` : help);
}

async function serve({ settings, ...sources }: LoadedSettings): Promise<void> {
  const [{ openServer }, { banner }, { createLog }] = await Promise.all([
    import('../server.ts'),
    import('./banner.ts'),
    import('../log.ts'),
  ]);
  const log = createLog(settings.logLevel);
  const server = await openServer(settings, { log });

  const cancelDrain = new AbortController();
  let stoppingSinceMs: number | null = null;
  async function stop(status: number): Promise<void> {
    const nowMs = performance.now();
    // A failure or a second signal ends a drain.
    if (status !== 0 || nowMs - (stoppingSinceMs ?? nowMs) > SAME_SIGNAL_MS) cancelDrain.abort();
    if (stoppingSinceMs !== null) return;
    stoppingSinceMs = nowMs;
    await server.registry.drain(cancelDrain.signal);
    setTimeout(() => {
      log.error('the server did not stop in time');
      process.exit(1);
    }, STOP_LIMIT_MS);
    await server.stop();
    process.exit(status);
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(0));
  // A promise that one room dropped is no reason to end every other room's race.
  process.on('unhandledRejection', (err) => log.error({ err }, 'a promise failed unhandled'));
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, 'stopping after an unexpected error');
    stop(1);
  });
  // The log may be on the disk that is full, or on a pipe that has closed. Then there is nowhere left to say so.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  console.log(banner({ ...sources, settings: server.settings }, server.announcedUrl));
}
