// Runs a server inside another program. Run it with `node embedded-server.ts`.
import { startServer } from 'chicane/server';

const server = await startServer({ name: 'Embedded', host: '127.0.0.1', port: 0, udpPort: 0, logLevel: 'warn' });
const health = await fetch(`${server.url}/healthz`);
console.log(`${server.url} answers ${await health.text()}`);
await server.stop();
