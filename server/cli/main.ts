// The `chicane` command. Exit status: 0 done, 1 failed, 2 bad usage or input.
import { Command, CommanderError } from 'commander';
import { VERSION } from '../package-root.ts';
import { UsageError } from '../terminal/usage.ts';

/** Loaded on demand: their flags' choices and limits bring in the settings' schemas and most of the lab. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  serve: async () => (await import('./serve.ts')).serveCommand(),
  bots: async () => (await import('./bots.ts')).botsCommand(),
  compare: async () => (await import('./compare.ts')).compareCommand(),
  track: async () => (await import('./track.ts')).trackCommand(),
  replay: async () => (await import('./replay.ts')).replayCommand(),
  data: async () => (await import('./data.ts')).dataCommand(),
};

/** The help, and the suggestion for a mistyped name, need every command. */
function commandsNeededFor(firstArgument = ''): string[] {
  if (firstArgument === '--version' || firstArgument === '-V') return [];
  return Object.hasOwn(COMMANDS, firstArgument) ? [firstArgument] : Object.keys(COMMANDS);
}

const program = new Command('chicane')
  .description('A self-hosted racing server, and a lab for its netcode.')
  .version(VERSION);

const commands = await Promise.all(commandsNeededFor(process.argv[2]).map((name) => COMMANDS[name]()));
for (const command of commands) program.addCommand(command);

/** Commander would exit with 1 on bad usage, and `addCommand` passes no settings down. */
function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
