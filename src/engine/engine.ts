import { totalmem } from "node:os";
import { CofireError } from "../errors.js";
import { checkInteger, checkNumber } from "../options.js";
import { usableCores } from "./cores.js";
import type { Handler, Reply, Request } from "./serve.js";
import { Turns, type Usage } from "./turns.js";
import { Workers } from "./workers.js";

export interface EngineOptions {
  /** Worker threads, from 1 to 256. By default, one per core, within the CPU quota. No result depends on it. */
  threads?: number;
  /** A call that expects to need more bytes than this is refused. By default, the machine's memory. */
  maxMemory?: number;
}

/** A pool of worker threads that any number of calls can share. An idle engine lets the process exit. */
export interface Engine {
  readonly threads: number;
  readonly maxMemory: number;
  /** Stops the workers and frees their memory. Calls that still run fail with `ENGINE_CLOSED`. */
  close(): Promise<void>;
}

// By way of the package's root, so that the path holds from src/ and from dist/.
const WORKER_URL = new URL("../../dist/worker.js", import.meta.url).href;
const MAX_THREADS = 256;

let inlineHandler: Promise<Handler> | undefined;

export class Pool implements Engine {
  readonly threads: number;
  readonly maxMemory: number;
  readonly #turns: Turns;
  #workers: Promise<Workers> | undefined;
  #closed = false;

  constructor({ threads, maxMemory }: EngineOptions) {
    this.threads = checkInteger("threads", threads ?? Math.min(usableCores(), MAX_THREADS), 1, MAX_THREADS);
    this.#turns = new Turns(this.threads);
    const machine = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
    this.maxMemory = checkNumber("maxMemory", maxMemory ?? machine, 1);
  }

  /** Runs a request on a worker or, if `inline`, on the caller's thread. */
  async run(
    request: Request,
    inline: boolean,
    signal?: AbortSignal,
    usage: Usage = { milliseconds: 0 },
  ): Promise<unknown> {
    let reply: Reply;
    try {
      this.#throwIfClosed();
      reply = inline
        ? await this.#runInline(request)
        : await this.#turns.run(usage, () => this.#runOnWorker(request, signal), signal);
    } catch (cause) {
      signal?.throwIfAborted();
      this.#throwIfClosed();
      throw new CofireError("WORKER_FAILED", `${request.task} failed: ${(cause as Error).message}`, {
        cause,
      });
    }
    if ("code" in reply) throw new CofireError(reply.code, reply.message);
    return reply.output;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await (await this.#workers)?.destroy();
  }

  async #runInline(request: Request): Promise<Reply> {
    inlineHandler ??= import(WORKER_URL).then((worker) => worker.default);
    return (await inlineHandler)(request);
  }

  async #runOnWorker(request: Request, signal?: AbortSignal): Promise<Reply> {
    this.#workers ??= Workers.start(WORKER_URL, this.threads);
    const workers = await this.#workers;
    this.#throwIfClosed();
    return workers.run(request, signal);
  }

  #throwIfClosed(): void {
    if (this.#closed) throw new CofireError("ENGINE_CLOSED", "the engine is closed");
  }
}

/**
 * Makes an engine with limits of your own. Calls that are given none share a default one.
 *
 * @example
 * const engine = createEngine({ threads: 4 });
 * const { net } = await learn(samples, { engine });
 * await engine.close();
 */
export function createEngine(options: EngineOptions = {}): Engine {
  return new Pool(options);
}
