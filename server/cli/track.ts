import { Command } from 'commander';

export function trackCommand(): Command {
  const track = new Command('track').description('Work with circuit files');
  track
    .command('check')
    .description('Read a circuit as the server would, and have a bot lap it')
    .argument('<file>', 'a centre line as CSV or GeoJSON, or the name of a built-in circuit')
    .option('--json', 'print one JSON value')
    .option('--svg <out>', 'draw the circuit into this file')
    .action(async (file, options) => (await import('./track-check.ts')).checkTrack(file, options));
  return track;
}
