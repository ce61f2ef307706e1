import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** One minified script, which puts a module's exports in the global `name`. Vite runs outside jest's sandbox. */
export function bundle(entry: string, name: string): string {
  const outDir = mkdtempSync(join(tmpdir(), 'chicane-bundle-'));
  try {
    const lib = { entry: resolve(entry), name, formats: ['iife'], fileName: name };
    const config = join(outDir, 'vite.config.mjs');
    writeFileSync(config, `export default ${JSON.stringify({ logLevel: 'error', build: { outDir, lib } })}`);
    execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--config', config]);
    return readFileSync(join(outDir, `${name}.iife.js`), 'utf8');
  } finally {
    rmSync(outDir, { recursive: true });
  }
}
