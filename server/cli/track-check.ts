import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { timeFlyingLap } from '../../shared/racing/bots/practice.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import type { ImportOptions } from '../../shared/racing/track/import/import-track.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { importNamedTrack } from '../terminal/find-track.ts';
import { UsageError } from '../terminal/usage.ts';
import { reportLines, toHundredth, trackReport } from './track-report.ts';
import { trackSvg } from './track-svg.ts';

export function checkTrack(
  file: string,
  { json, svg, ...options }: ImportOptions & { json?: boolean; svg?: string },
): void {
  const imported = importNamedTrack(file, options);
  const track = buildTrack(imported.source);
  // Drawn before the lap, since the picture is how to see why a bot got stuck.
  if (svg !== undefined) draw(track, svg);
  const lap = timeFlyingLap(track);
  if ('stuckAtM' in lap) {
    throw new Error(
      `${file}: a bot got stuck ${lap.stuckAtM.toFixed(0)} m into the lap. Widen or ease the road there.`,
    );
  }
  const report = { ...trackReport(imported), botLapS: toHundredth(lap.lapS) };
  const lines = [`${report.title} can be raced, as "${report.name}".`, ...reportLines(report)];
  console.log(json ? JSON.stringify(report) : lines.join('\n'));
}

function draw(track: Track, path: string): void {
  // This also keeps `--svg circuit.csv` from writing over a circuit.
  if (extname(path).toLowerCase() !== '.svg') throw new UsageError(`--svg must name a file that ends in .svg: ${path}`);
  try {
    writeFileSync(path, trackSvg(track));
  } catch (error) {
    throw new UsageError(`cannot write the picture: ${(error as Error).message}`);
  }
}
