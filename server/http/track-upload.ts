// A track is the one request body that may be longer than `maxBodyBytes`. It is read only once the token is checked.

/** Holds the most points that a track may have, each with six numbers at full precision. */
export const MAX_TRACK_BYTES = 1_000_000;

/** `path` may have the path prefix. */
export function isTrackUpload(method: string, path: string): boolean {
  return method === 'PUT' && /\/api\/admin\/tracks\/[^/]+$/.test(path);
}
