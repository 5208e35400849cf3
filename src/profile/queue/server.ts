import { addAbortListener } from "node:events";
import { readFileSync } from "node:fs";
import type { Redis } from "ioredis";
import { CofireError } from "../../errors.js";

const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));

export const VERSION: string = version;
/** Versions of the learner may differ in their results, so each has a queue of its own. */
export const QUEUE_NAME = `cofire-${VERSION}`;

const CONNECT_MILLISECONDS = 5000;
const RECONNECT_MILLISECONDS = 1000;
const CLEAN_UP_MILLISECONDS = 2000;
const DEFAULT_PORT = "6379";

/** An open connection to Redis. */
export interface Server {
  readonly bullmq: typeof import("bullmq");
  readonly connection: Redis;
  /** The host and the port. Messages show this, and never the URL, which may hold a password. */
  readonly address: string;
  /** By the server's clock, in milliseconds. */
  readonly connectedAt: number;
}

/** Connects within a few seconds, or fails. With `reconnect`, a connection that is lost later is made again. */
export async function connect(url: string, { reconnect }: { reconnect: boolean }): Promise<Server> {
  const address = addressOf(url);
  const [bullmq, { Redis }] = await importPeers();
  let retry = false;
  const connection = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (retry ? RECONNECT_MILLISECONDS : null),
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    const [seconds, micros] = await new Promise<number[]>((resolve, reject) => {
      timer = setTimeout(
        reject,
        CONNECT_MILLISECONDS,
        new Error(`no answer in ${CONNECT_MILLISECONDS / 1000} s`),
      );
      connection
        .on("error", reject)
        .connect()
        .then(() => connection.time())
        .then(resolve, reject);
    });
    retry = reconnect;
    return {
      bullmq,
      connection,
      address,
      connectedAt: 1000 * Number(seconds) + Math.floor(Number(micros) / 1000),
    };
  } catch (error) {
    connection.disconnect();
    // The error itself is not passed on: it may hold the command that sent the password.
    const { message, code } = error as NodeJS.ErrnoException;
    throw new CofireError("WORKER_FAILED", `cannot use the Redis server at ${address}: ${message || code}`);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for a step of cleaning up, but not for long, since the server may be gone. */
export async function briefly(step: Promise<unknown>): Promise<void> {
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, CLEAN_UP_MILLISECONDS);
    step.catch(() => {}).then(() => resolve(clearTimeout(timer)));
  });
}

/** Rejects as soon as one of the signals is aborted. */
export async function unlessAborted<Value>(call: Promise<Value>, ...signals: AbortSignal[]): Promise<Value> {
  const listeners: Disposable[] = [];
  try {
    return await new Promise<Value>((resolve, reject) => {
      call.then(resolve, reject);
      for (const signal of signals) listeners.push(addAbortListener(signal, () => reject(signal.reason)));
    });
  } finally {
    for (const listener of listeners) listener[Symbol.dispose]();
  }
}

function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped / ? or # in a password would put a part of it where the host belongs.
  const valid = parsed?.hostname && /^rediss?:$/.test(parsed.protocol) && /^(\/\d*)?$/.test(parsed.pathname);
  if (valid && !`${parsed.search}${parsed.hash}`.includes("@"))
    return `${parsed.hostname}:${parsed.port || DEFAULT_PORT}`;
  throw new CofireError(
    "BAD_OPTION",
    "redis must be a URL such as redis://:password@host:6379, with any / ? # or % in the password percent-encoded",
  );
}

async function importPeers(): Promise<[Server["bullmq"], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new CofireError("BAD_OPTION", "redis needs two optional packages: run npm install bullmq ioredis");
  }
}
