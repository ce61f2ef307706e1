// The server's end of the store's thread.
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Backend } from '../backend.ts';
import { StoreError } from '../errors.ts';
import type { Call, FromThread, Notice, StoreSettings } from './messages.ts';

/** A checkout runs the source, and a package the compiled copy. */
const WORKER = new URL(`./worker${extname(import.meta.filename)}`, import.meta.url);
/** A small young generation frees the buffers of a download soon after they are sent. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 4 };

export class StoreThread {
  readonly #settings: StoreSettings;
  readonly #onNotice: (notice: Notice) => void;
  readonly #calls = new Map<number, PromiseWithResolvers<unknown>>();
  #worker: Worker | null = null;
  #lastId = 0;
  #isStopped = false;

  constructor(settings: StoreSettings, onNotice: (notice: Notice) => void) {
    this.#settings = settings;
    this.#onNotice = onNotice;
  }

  /** The backend's methods, each of which rejects with a `StoreError`. The `moved` buffers are not copied. */
  backend(moved: ArrayBuffer[] = []): Backend {
    const methodsOf = (subject: string) =>
      objectOf(
        (method) =>
          (...args: unknown[]) =>
            this.#call({ id: ++this.#lastId, subject, method, args }, moved),
      );
    return objectOf(methodsOf) as Backend;
  }

  /** Calls that are under way are never answered. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#worker?.terminate();
  }

  async #call(call: Call, moved: ArrayBuffer[]): Promise<unknown> {
    if (this.#isStopped) throw new StoreError('the server is stopping');
    // The first call starts the thread, and so does the first after it has died.
    this.#worker ??= this.#start();
    this.#worker.postMessage(call, moved);
    const answer = Promise.withResolvers();
    this.#calls.set(call.id, answer);
    return answer.promise;
  }

  #start(): Worker {
    // A worker refuses some of the flags that its process may have, such as --input-type.
    return new Worker(WORKER, { workerData: this.#settings, execArgv: [], resourceLimits: RESOURCE_LIMITS })
      .on('message', (message: FromThread) => {
        if (message.type !== 'return' && message.type !== 'throw') return this.#onNotice(message);
        const answer = this.#calls.get(message.id);
        this.#calls.delete(message.id);
        if (message.type === 'return') answer?.resolve(message.value);
        else answer?.reject(new StoreError(message.message, message.isPermanent));
      })
      .on('error', (error: Error) => {
        this.#worker = null;
        for (const answer of this.#calls.values()) answer.reject(new StoreError(error.message));
        this.#calls.clear();
      });
  }
}

/** An object that has every key. */
function objectOf(valueOfKey: (key: string) => unknown): object {
  // With a `then`, the object would be taken for a promise.
  return new Proxy({}, { get: (_, key) => (typeof key === 'string' && key !== 'then' ? valueOfKey(key) : undefined) });
}
