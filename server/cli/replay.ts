import { Command } from 'commander';

export function replayCommand(): Command {
  const replay = new Command('replay').description('Work with stored races');
  replay
    .command('verify')
    .description('Simulate a stored race again, and confirm its results bit for bit')
    .argument('<file>', 'a replay, as downloaded from the results page')
    .option('--json', 'print one JSON value')
    .action(async (file, options) => (await import('./replay-verify.ts')).verifyFile(file, options));
  return replay;
}
