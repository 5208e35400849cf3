import { unlessAborted } from "../abort.js";
import { CofireError } from "../errors.js";
import { checkInteger, checkNumber } from "../options.js";
import { packageFile } from "../version.js";
import { usableCores, usableMemory } from "./cores.js";
import { takeThread, waitingForThread } from "./loop.js";
import type { Handler, Reply, Request } from "./serve.js";
import { Turns, Usage } from "./turns.js";
import { Workers } from "./workers.js";

export interface EngineOptions {
  /** Worker threads, from 1 to 256. By default, one per core, within the CPU quota. No result depends on it. */
  threads?: number | undefined;
  /** A call that expects to need more bytes than this is refused. By default, what the process may use. */
  maxMemory?: number | undefined;
}

/** A pool of worker threads that any number of calls can share. An idle engine lets the process exit. */
export interface Engine {
  readonly threads: number;
  readonly maxMemory: number;
  /** Stops the workers and frees their memory. Calls that still run fail with `ENGINE_CLOSED`. */
  close(): Promise<void>;
}

const MAX_THREADS = 256;
/** A small task goes to a worker when the caller's thread is this far behind, unless sending it costs as much. */
const SPILL_MILLISECONDS = { backlog: 10, task: 0.1 };

let inlineHandler: Promise<Handler> | undefined;
/** By its name, the milliseconds that a small task has lately taken on this thread. */
const inlineTimes = new Map<string, number>();

export class Pool implements Engine {
  readonly threads: number;
  readonly maxMemory: number;
  readonly #turns: Turns;
  #workers: Promise<Workers> | undefined;
  #closed = false;

  constructor({ threads, maxMemory }: EngineOptions) {
    this.threads = checkInteger("threads", threads ?? Math.min(usableCores(), MAX_THREADS), 1, MAX_THREADS);
    this.#turns = new Turns(this.threads);
    this.maxMemory = checkNumber("maxMemory", maxMemory ?? usableMemory(), 1);
  }

  /** Runs a request on a worker or, if it is `small` and there is room, on the caller's thread. */
  async run(
    request: Request,
    small: boolean,
    signal?: AbortSignal,
    usage: Usage = new Usage(),
  ): Promise<unknown> {
    let reply: Reply;
    try {
      this.#throwIfClosed();
      reply =
        small && this.hasRoomFor(request)
          ? await this.#runInline(request, usage)
          : await unlessAborted(
              this.#turns.run(usage, () => this.#runOnWorker(request, signal), signal),
              signal,
            );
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

  protected hasRoomFor({ task }: Request): boolean {
    const time = inlineTimes.get(task) ?? 0;
    return time < SPILL_MILLISECONDS.task || time * waitingForThread() < SPILL_MILLISECONDS.backlog;
  }

  async #runInline(request: Request, { id }: Usage): Promise<Reply> {
    inlineHandler ??= import(packageFile("dist/worker.js").href).then((worker) => worker.default);
    let start = 0;
    const reply = await (await inlineHandler)(request, async () => {
      await takeThread(id);
      start = performance.now();
    });
    // It at most doubles, since a first run also compiles, and builds tables.
    const most = 2 * (inlineTimes.get(request.task) ?? SPILL_MILLISECONDS.task);
    inlineTimes.set(request.task, Math.min(most, performance.now() - start));
    return reply;
  }

  async #runOnWorker(request: Request, signal?: AbortSignal): Promise<Reply> {
    this.#workers ??= Workers.start(packageFile("dist/worker.js").href, this.threads);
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
