import { Command } from 'commander';
import { decimalNumber, wholeNumber } from '../terminal/usage.ts';

export function trackCommand(): Command {
  const track = new Command('track').description('Work with circuit files');
  const subcommand = (name: string, description: string) =>
    track
      .command(name)
      .description(description)
      .argument('<file>', "CSV, GeoJSON, GPX, KML or Chicane's own track file, or the name of a built-in circuit")
      .option('--scale <n>', 'multiply every length in the file: 10 for a 1:10 model', decimalNumber(0.0001, 1_000_000))
      .option('--layout <n>', "take another of the file's layouts, by its number in the notes", wholeNumber(1, 1000))
      .option('--reverse', 'drive the lap the other way')
      .option('--mirror', 'swap north and south')
      .option('--json', 'print one JSON value');
  subcommand('check', 'Read a circuit as the server would, and have a bot lap it')
    .option('--svg <out>', 'draw the circuit into this file')
    .action(async (file, options) => (await import('./track-check.ts')).checkTrack(file, options));
  subcommand('import', "Write a circuit as Chicane's own track file, with its heights")
    .requiredOption('--out <file>', 'the file to write, such as data/tracks/my-circuit.json')
    .action(async (file, options) => (await import('./track-import.ts')).importTrackTo(file, options));
  return track;
}
