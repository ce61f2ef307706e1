import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import type { ImportOptions } from '../../shared/racing/track/import/import-track.ts';
import { startsAsTrackFile, writeTrackFile } from '../../shared/racing/track/track-file.ts';
import { importNamedTrack } from '../terminal/find-track.ts';
import { UsageError } from '../terminal/usage.ts';
import { reportLines, trackReport } from './track-report.ts';

/** A track file is JSON. Under one of these extensions, other programs would misread it. */
const OTHER_FORMAT = /^\.(csv|tsv|geojson|gpx|km[lz])$/i;

export function importTrackTo(
  file: string,
  { out, json, ...options }: ImportOptions & { out: string; json?: boolean },
) {
  if (OTHER_FORMAT.test(extname(out))) throw new UsageError(`--out names a track file, so end it in .json: ${out}`);
  const imported = importNamedTrack(file, { ...options, heights: true, savedAs: basename(out) });
  save(writeTrackFile(imported.source), out);
  const report = trackReport(imported);
  const lines = [
    `Wrote ${report.title} to ${out}. In the tracks folder it is "${report.name}".`,
    ...reportLines(report),
  ];
  console.log(json ? JSON.stringify({ ...report, out }) : lines.join('\n'));
}

/** Writes atomically. Only an earlier track file is replaced, so that a mistyped `--out` can't destroy the source. */
function save(text: string, path: string): void {
  const unfinished = `${path}.${process.pid}.part`;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !(stats.isFile() && (stats.size === 0 || startsAsTrackFile(readFileSync(path, 'utf8'))))) {
      throw new Error('it exists, and is not a track file. Choose another name');
    }
    writeFileSync(unfinished, text);
    try {
      renameSync(unfinished, path);
    } finally {
      rmSync(unfinished, { force: true });
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(`cannot write ${path}: ${code === 'ENOENT' ? 'there is no such folder' : message}`);
  }
}
