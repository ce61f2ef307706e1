import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';

/** `gameUrl` names a developer's own game. Whatever that prints goes to standard error, clear of the report. */
export function startWorker(name: 'trial-worker' | 'check-worker', gameUrl: string | null): Worker {
  // A checkout runs the source, and a package the compiled copy.
  const script = new URL(`./${name}${extname(import.meta.filename)}`, import.meta.url);
  const worker = new Worker(script, {
    workerData: gameUrl,
    stdout: true,
    execArgv: ['--disable-warning=ExperimentalWarning'],
  });
  worker.stdout.on('data', (text: Buffer) => process.stderr.write(text));
  return worker;
}
