/**
 * - `BAD_INPUT`: a file or a value is not what it should be.
 * - `BAD_OPTION`: an option is missing or out of range.
 * - `TOO_LARGE`: the job is past a documented limit, or would not fit in memory.
 * - `WORKER_FAILED`: a worker thread died or hit a bug.
 * - `ENGINE_CLOSED`: the engine was closed before the call ended.
 */
export type ErrorCode = "BAD_INPUT" | "BAD_OPTION" | "TOO_LARGE" | "WORKER_FAILED" | "ENGINE_CLOSED";

/** Every failure that cofire raises itself. Branch on `code`; the message is for people. */
export class CofireError extends Error {
  override readonly name = "CofireError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error about `source`, a file's path or a word such as "samples". */
export function badInput(source: string, cause: string): CofireError {
  return new CofireError("BAD_INPUT", `${source}: ${cause}`);
}

/** A size in the unit that reads best, for messages. */
export function formatBytes(bytes: number): string {
  return bytes < 2 ** 30 ? `${Math.ceil(bytes / 2 ** 20)} MiB` : `${(bytes / 2 ** 30).toFixed(1)} GiB`;
}
