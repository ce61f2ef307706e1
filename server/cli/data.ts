import { Command } from 'commander';
import { FILE_VARIABLE } from '../config/resolve.ts';

export function dataCommand(): Command {
  const data = new Command('data').description('Back up the stored results, or move them to PostgreSQL');
  const subcommand = (name: string, description: string) =>
    data
      .command(name)
      .description(description)
      .option('--data-dir <folder>', "the server's data folder")
      .option('--database-url <url>', 'the PostgreSQL database')
      .option('--config <file>', `a YAML or JSON file of settings (env: ${FILE_VARIABLE})`)
      .option('--json', 'print one JSON value')
      .addHelpText('after', '\nIt reads the same variables, .env and settings file as `chicane serve`.');

  subcommand('backup', 'Write results, replays, bans and tracks to a new data folder, even while servers run')
    .argument('<folder>', 'a folder that is new or empty')
    .action(async (folder, options) => (await import('./data-transfer.ts')).backUpTo(folder, options));
  subcommand('copy', 'Copy a data folder into an empty PostgreSQL database').action(async (options) =>
    (await import('./data-transfer.ts')).copyToDatabase(options),
  );
  return data;
}
