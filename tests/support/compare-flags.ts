import { compareCommand } from '../../server/cli/compare.ts';

/** The options that `chicane compare` reads from a printed command line. It throws if the line is refused. */
export function compareFlagsOf(commandLine: string) {
  const words = commandLine
    .split(' compare ')[1]
    .match(/"[^"]*"|\S+/g)
    .map((word) => word.replaceAll('"', ''));
  return compareCommand()
    .exitOverride()
    .action(() => {})
    .parse(words, { from: 'user' })
    .opts();
}
