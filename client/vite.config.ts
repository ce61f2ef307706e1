import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const root = import.meta.dirname;
const STUDIO = 'tracks.html';
const pages = readdirSync(root).filter((file) => file.endsWith('.html') && file !== STUDIO);

/** What the studio's worker uses to read files. */
const WORKER_LIBRARIES = ['@exodus/bytes', '@xmldom/xmldom', 'csv-parse'];

/** The build's own list of licences covers only the pages' scripts, and not fonts or workers. */
const otherLicences: Plugin = {
  name: 'other-licences',
  generateBundle() {
    const source = readFileSync(new URL(import.meta.resolve('@fontsource/barlow-condensed/LICENSE')));
    this.emitFile({ type: 'asset', fileName: 'font-license.txt', source });
    const texts = WORKER_LIBRARIES.map(
      (name) => `## ${name}\n\n${readFileSync(join(root, '../node_modules', name, 'LICENSE'))}`,
    );
    this.emitFile({ type: 'asset', fileName: 'licenses-workers.txt', source: texts.join('\n') });
  },
};

export default defineConfig({
  root,
  plugins: [otherLicences],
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
  },
  // The studio is built apart. It uses a part of the game's code, and sharing that would cut what a player downloads
  // into more files, which compress less well.
  builder: {},
  environments: {
    client: { build: { rolldownOptions: { input: pages.map((page) => join(root, page)) } } },
    studio: {
      consumer: 'client',
      build: {
        emptyOutDir: false,
        license: { fileName: 'licenses-studio.txt' },
        rolldownOptions: { input: join(root, STUDIO) },
      },
    },
  },
  worker: { format: 'es' },
});
