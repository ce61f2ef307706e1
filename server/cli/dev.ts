// `npm run dev [-- SERVE FLAGS]`: Vite serves the client with hot reload, and passes everything else to a server
// that restarts when its source changes.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createServer } from 'vite';
import { claimPort } from '../addresses.ts';
import { DEFAULT_SETTINGS } from '../config/settings.ts';
import { PACKAGE_ROOT } from '../package-root.ts';

const HOST = '127.0.0.1';
const port = await claimPort({ ...DEFAULT_SETTINGS, host: HOST, port: 0 });
const target = `http://${HOST}:${port}`;

const serve = [join(import.meta.dirname, 'main.ts'), 'serve', ...process.argv.slice(2), '--port', String(port)];
// Its banner would name the port behind Vite's, and so the wrong link.
const server = spawn(process.execPath, ['--watch', '--watch-preserve-output', ...serve, '--host', HOST], {
  stdio: ['ignore', 'ignore', 'inherit'],
});

const vite = await createServer({
  root: join(PACKAGE_ROOT, 'client'),
  clearScreen: false,
  server: {
    host: HOST,
    proxy: {
      '^/(api/|healthz|metrics)': { target },
      // A room's WebSocket is /PROCESS/ROOM?sessionId=…
      '^/.*[?&]sessionId=': { target, ws: true },
    },
  },
});
await vite.listen();
vite.printUrls();

process.on('exit', () => server.kill());
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
