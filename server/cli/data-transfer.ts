import { namesOf, SettingsError } from '../config/resolve.ts';
import type { Settings } from '../config/settings.ts';
import { type Flags, loadSettings } from '../config/sources.ts';
import { backUp } from '../store/transfer/backup.ts';
import { copyData } from '../store/transfer/copy.ts';
import { TransferError, type Transferred } from '../store/transfer/transfer.ts';
import { textTable } from '../terminal/text-table.ts';
import { UsageError } from '../terminal/usage.ts';

type Options = Flags & { json?: boolean };

export async function backUpTo(folder: string, options: Options): Promise<void> {
  const done = await withSettings(options, (settings) => backUp(settings, folder));
  print(done, options, 'The backup is a data folder: a server can start on it, and `chicane data copy` can read it.');
}

export async function copyToDatabase(options: Options): Promise<void> {
  const done = await withSettings(options, ({ dataDir, databaseUrl }) => {
    if (databaseUrl === null) throw new UsageError(`Name the database to copy into with ${namesOf('databaseUrl')}.`);
    return copyData(dataDir, databaseUrl);
  });
  print(done, options, 'The folder is unchanged. Track files stay in its tracks/, and each server needs its own copy.');
}

async function withSettings(flags: Flags, transfer: (settings: Settings) => Promise<Transferred>) {
  try {
    return await transfer(loadSettings(flags, process.env).settings);
  } catch (error) {
    throw error instanceof SettingsError || error instanceof TransferError ? new UsageError(error.message) : error;
  }
}

function print(done: Transferred, { json }: Options, advice: string): void {
  const counts = Object.entries({ ...done.rows, replays: done.replays }).map(([name, count]) => [name, `${count}`]);
  const text = `Copied from ${done.from} to ${done.to}:\n\n${textTable(counts, 1)}\n\n${advice}`;
  console.log(json ? JSON.stringify(done, null, 2) : text);
}
