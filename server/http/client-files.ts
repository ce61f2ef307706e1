// The built client. Each file is compressed once, off the main thread, and then served from memory.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import { type RequestHandler, Router } from 'express';
import { nullIfMissing } from '../missing-file.ts';
import { sendNotice } from './replies.ts';

/** The highest quality, 11, would keep the first visitor waiting for seconds. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };
const ALREADY_COMPRESSED = ['.woff2', '.png', '.jpg', '.webp'];

/** No slash and no leading dot, so no name leads out of the folder. */
const NAME = String.raw`\w[\w.-]{0,200}`;
const PAGE = new RegExp(`^/(${NAME})?$`);
const ASSET = new RegExp(`^/(assets/${NAME})$`);

interface Prepared {
  hash: string;
  /** By content encoding, smallest first. */
  bodies: Record<string, Buffer>;
}

export function clientRoutes(folder: string): Router {
  const cache = new Map<string, { changedAtMs: number; prepared: Promise<Prepared> }>();

  async function load(name: string): Promise<Prepared | null> {
    const path = join(folder, name);
    const found = await stat(path).catch(nullIfMissing);
    if (!found?.isFile()) return null;
    const known = cache.get(name);
    // The client may be rebuilt under a running server.
    if (known?.changedAtMs === found.mtimeMs) return known.prepared;
    const prepared = prepare(path);
    cache.set(name, { changedAtMs: found.mtimeMs, prepared });
    prepared.catch(() => cache.delete(name));
    return prepared;
  }

  const serve =
    (cacheControl: string): RequestHandler =>
    async (request, response, next) => {
      const asked = request.params[0] ?? 'index';
      const name = extname(asked) ? asked : `${asked}.html`;
      const file = await load(name);
      if (!file) return next();
      const encoding = Object.keys(file.bodies).find((name) => request.acceptsEncodings(name)) ?? 'identity';
      if (encoding !== 'identity') response.set('Content-Encoding', encoding);
      response.set({ 'Cache-Control': cacheControl, ETag: `W/"${file.hash}"`, Vary: 'Accept-Encoding' });
      response.type(extname(name)).send(file.bodies[encoding]);
    };

  return (
    Router()
      // An asset's name holds a hash of its content, so it never needs to be asked for twice.
      .get(ASSET, serve('public, max-age=31536000, immutable'))
      .get(PAGE, serve('no-cache'), (_request, response, next) => {
        if (existsSync(join(folder, 'index.html'))) return next();
        const advice = 'The server is running, but has no pages to serve. Run <code>npm run build</code>, then reload.';
        sendNotice(response, 503, 'The game is not built', advice);
      })
      // A page's URLs are relative, so a trailing slash would break them.
      .get(/^\/\w+\/$/, (request, response) => response.redirect(`..${request.url.replace(/\/(?=\?|$)/, '')}`))
  );
}

async function prepare(path: string): Promise<Prepared> {
  const identity = await readFile(path);
  const hash = createHash('sha256').update(identity).digest('base64url').slice(0, 22);
  if (ALREADY_COMPRESSED.includes(extname(path))) return { hash, bodies: { identity } };
  const [br, gzipped] = await Promise.all([
    promisify(brotliCompress)(identity, BROTLI),
    promisify(gzip)(identity, { level: constants.Z_BEST_COMPRESSION }),
  ]);
  return { hash, bodies: { br, gzip: gzipped, identity } };
}
