import { addAbortListener } from "node:events";
import type { Piscina } from "piscina";
import type { Reply, Request } from "./serve.js";

/** Wasm memory never shrinks and an idle thread never collects garbage, so idle workers exit instead. */
const IDLE_MILLISECONDS = 5000;
/** An aborted task gets this long to end by itself. Killing its thread costs the next call as much, to start one. */
const GRACE_MILLISECONDS = 500;

/** Threads that start when they are needed. Every request settles, whenever and however a thread dies. */
export class Workers {
  readonly #pool: Piscina<Request, Reply>;
  /** What ended the last thread that had no request of its own to fail. */
  #lastError: Error | undefined;
  #stranding: Error | undefined;

  /** @param filename the module whose default export serves the requests */
  static async start(filename: string, threads: number): Promise<Workers> {
    const { Piscina } = await import("piscina");
    return new Workers(
      new Piscina({
        filename,
        minThreads: 0,
        maxThreads: threads,
        idleTimeout: IDLE_MILLISECONDS,
        recordTiming: false,
        // A worker that blocks in Atomics.wait never lets go of the shared buffers that it has seen.
        atomics: "disabled",
      }),
    );
  }

  private constructor(pool: Piscina<Request, Reply>) {
    this.#pool = pool;
    pool.on("error", (error) => {
      this.#lastError = error;
    });
    // The pool announces a thread's end before it has struck the thread off and reported its error.
    pool.on("workerDestroy", () => queueMicrotask(() => this.#failStranded()));
  }

  async run(request: Request, signal?: AbortSignal): Promise<Reply> {
    const before = this.#stranding;
    signal?.throwIfAborted();
    const kill = signal && new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const listener =
      signal &&
      addAbortListener(signal, () => {
        timer = setTimeout(() => kill?.abort(), GRACE_MILLISECONDS);
      });
    try {
      return await this.#pool.run(request, { signal: kill?.signal });
    } catch (error) {
      throw this.#stranding === before ? error : this.#stranding;
    } finally {
      listener?.[Symbol.dispose]();
      clearTimeout(timer);
    }
  }

  destroy(): Promise<void> {
    return this.#pool.destroy();
  }

  /** A thread that dies while starting is not replaced, so the requests that waited for it would wait for ever. */
  #failStranded(): void {
    const cause = this.#lastError;
    this.#lastError = undefined;
    if (this.#pool.threads.length > 0 || this.#pool.queueSize === 0) return;
    this.#stranding = new Error(
      `a worker died while starting (${cause?.message ?? "it exited"}). If the process is short of address space or of threads, raise ulimit -v or ulimit -u, or use fewer threads`,
      { cause },
    );
    void this.#pool.destroy();
  }
}
