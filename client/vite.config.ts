import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const root = import.meta.dirname;
const pages = readdirSync(root).filter((file) => file.endsWith('.html'));

/** The build's own list of licences covers only scripts. */
const fontLicence: Plugin = {
  name: 'font-licence',
  generateBundle() {
    const source = readFileSync(new URL(import.meta.resolve('@fontsource/barlow-condensed/LICENSE')));
    this.emitFile({ type: 'asset', fileName: 'font-license.txt', source });
  },
};

export default defineConfig({
  root,
  plugins: [fontLicence],
  // Relative addresses let a proxy serve the game under any path.
  base: './',
  build: {
    outDir: '../dist/client',
    emptyOutDir: true,
    target: 'es2022',
    // The libraries' licences ask to travel with their code.
    license: { fileName: 'licenses.txt' },
    // three.js and planck are over the default. What a player downloads is asserted by a browser test.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: pages.map((page) => join(root, page)) },
  },
  worker: { format: 'es' },
});
