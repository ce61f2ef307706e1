import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { timeFlyingLap } from '../../shared/racing/bots/practice.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import type { Track } from '../../shared/racing/track/track.ts';
import { findTrack } from '../terminal/find-track.ts';
import { UsageError } from '../terminal/usage.ts';
import { trackSvg } from './track-svg.ts';

const toHundredth = (value: number): number => Number(value.toFixed(2));

export function checkTrack(file: string, { json, svg }: { json?: boolean; svg?: string }): void {
  const track = buildTrack(findTrack(file));
  // Drawn before the lap, since the picture is how to see why a bot got stuck.
  if (svg !== undefined) draw(track, svg);
  const lap = timeFlyingLap(track);
  if ('stuckAtM' in lap) {
    throw new Error(
      `${file}: a bot got stuck ${lap.stuckAtM.toFixed(0)} m into the lap. Widen or ease the road there.`,
    );
  }
  const widthsM = track.leftM.map((leftM, node) => leftM + track.rightM[node]);
  const report = {
    name: track.source.name,
    title: track.source.title,
    lengthM: toHundredth(track.lengthM),
    minWidthM: toHundredth(Math.min(...widthsM)),
    maxWidthM: toHundredth(Math.max(...widthsM)),
    botLapS: toHundredth(lap.lapS),
  };
  const lines = [
    `${report.title} can be raced, as "${report.name}".`,
    `  length   ${report.lengthM.toFixed(0)} m`,
    `  width    ${report.minWidthM.toFixed(1)} to ${report.maxWidthM.toFixed(1)} m`,
    `  bot lap  ${report.botLapS.toFixed(2)} s`,
  ];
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
