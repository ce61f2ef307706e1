// Gets a replay from the server or from a file. Whatever goes wrong is thrown as a `ReplayError`, in plain words.

import { decodeReplay, ReplayError } from '../../shared/racing/replay/reader.ts';
import { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';

/** Several times what 16 cars record in 99 laps of a long circuit. A video picked by mistake is never read. */
const MAX_FILE_MB = 256;

export interface OpenReplay {
  player: ReplayPlayer;
  /** As it came, to be saved. */
  file: File;
  /** The stored race that it belongs to. Null for a visitor's own file. */
  raceId: string | null;
}

export async function openFile(file: File, raceId: string | null = null): Promise<OpenReplay> {
  if (file.size > MAX_FILE_MB * 1e6)
    throw new ReplayError(`This is not a Chicane replay: it is over ${MAX_FILE_MB} MB.`);
  const buffer = await file.arrayBuffer().catch((cause) => {
    throw new ReplayError('The file could not be read. Is it a folder, or has it been moved?', { cause });
  });
  return { player: new ReplayPlayer(decodeReplay(new Uint8Array(buffer))), file, raceId };
}

/** `base` is the page's address, so that a path prefix is kept. */
export async function openStored(id: string, base: string): Promise<OpenReplay> {
  const unreachable = (cause: unknown): never => {
    throw new ReplayError('The server does not answer. Reload the page to try again.', { cause });
  };
  const response = await fetch(new URL(`api/replays/${encodeURIComponent(id)}`, base)).catch(unreachable);
  if (response.ok) return openFile(new File([await response.blob().catch(unreachable)], `${id}.replay`), id);
  // A proxy's error page is not JSON.
  const body: { error?: unknown } | null = await response.json().catch(() => null);
  throw new ReplayError(
    typeof body?.error === 'string' ? body.error : `The server did not send the replay (status ${response.status}).`,
  );
}
