import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeScratchFolder, removeFolder } from '../../support/scratch.ts';

/** One minified script, which puts a module's exports in the global `name`. Vite runs outside jest's sandbox. */
export function bundle(entry: string, name: string, target?: string): string {
  const outDir = makeScratchFolder();
  try {
    const lib = { entry: resolve(entry), name, formats: ['iife'], fileName: name };
    const config = join(outDir, 'vite.config.mjs');
    writeFileSync(config, `export default ${JSON.stringify({ logLevel: 'error', build: { outDir, lib, target } })}`);
    execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--config', config]);
    return readFileSync(join(outDir, `${name}.iife.js`), 'utf8');
  } finally {
    removeFolder(outDir);
  }
}
