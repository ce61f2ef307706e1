import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { TrackError } from '../../shared/racing/track/check.ts';
import { type ImportOptions, importTrack, MAX_FILE_BYTES } from '../../shared/racing/track/import/import-track.ts';
import { type Layout, LayoutError } from '../../shared/racing/track/import/layouts.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import { aboutFile } from './wording.ts';

interface FileReading {
  /** Null if the file was refused. */
  source: TrackSource | null;
  /** The importer's notes, or the cause of the refusal. */
  messages: string[];
  /** All that the file holds, if it holds several. */
  layouts: readonly Layout[];
  /** The number of the one that was taken. */
  layout?: number;
}

export async function readFile(file: File, options: ImportOptions): Promise<FileReading> {
  try {
    if (file.size > MAX_FILE_BYTES)
      throw new TrackError(`it is over ${MAX_FILE_BYTES / 1e6} MB. Export fewer laps or points`);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new TrackError('it cannot be read. Is it a folder, or has it changed since it was chosen?');
    });
    const text = legacyHookDecode(new Uint8Array(bytes));
    const { source, notes, layout, otherLayouts } = importTrack(text, file.name, { ...options, heights: true });
    const layouts =
      layout && otherLayouts.length > 0 ? [layout, ...otherLayouts].sort((a, b) => a.number - b.number) : [];
    return { source, messages: notes.map(aboutFile), layouts, layout: layout?.number };
  } catch (error) {
    if (!(error instanceof TrackError)) throw error;
    return {
      source: null,
      messages: [aboutFile(error.message)],
      layouts: error instanceof LayoutError ? error.layouts : [],
    };
  }
}
