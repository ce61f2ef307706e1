// The `chicane` command. Exit status: 0 done, 1 failed, 2 bad usage or input.
import { Command, CommanderError } from 'commander';
import { VERSION } from '../package-root.ts';
import { UsageError } from '../terminal/usage.ts';
import { botsCommand } from './bots.ts';
import { compareCommand } from './compare.ts';
import { dataCommand } from './data.ts';
import { replayCommand } from './replay.ts';
import { serveCommand } from './serve.ts';
import { trackCommand } from './track.ts';

const program = new Command('chicane')
  .description('A self-hosted racing server, and a lab for its netcode.')
  .version(VERSION);

const commands: Command[] = [
  serveCommand(),
  botsCommand(),
  compareCommand(),
  trackCommand(),
  replayCommand(),
  dataCommand(),
];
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
