import { addAbortListener } from "node:events";
import type { Redis } from "ioredis";
import { CofireError } from "../errors.js";
import { VERSION } from "../version.js";
import { parseAddress } from "./address.js";

/** Versions of the learner may differ in their results, so each has queues of its own. */
export const QUEUES = { trials: `cofire-${VERSION}`, shares: `cofire-${VERSION}-learn` };

const CONNECT_MILLISECONDS = 5000;
/** Each attempt to reconnect waits a step longer than the last, and the first not at all. */
const RECONNECT_MILLISECONDS = { step: 250, most: 1000 };
/** Well above the time for which any of the queue's commands blocks. */
const SILENCE_MILLISECONDS = 30_000;
const CLEAN_UP_MILLISECONDS = 2000;

/** An open connection to Redis. */
export interface Server {
  readonly bullmq: typeof import("bullmq");
  readonly connection: Redis;
  /** The host and the port. Messages show this, and never the URL, which may hold a password. */
  readonly address: string;
  /** By the server's clock, in milliseconds. */
  readonly connectedAt: number;
}

/**
 * Connects within a few seconds, or fails.
 *
 * @param patience the milliseconds for which a connection that is lost later is tried again
 */
export async function connect(text: string, patience: number): Promise<Server> {
  const { url, name: address, tls } = parseAddress(text);
  const [bullmq, { Redis }] = await importPeers();
  let connected = false;
  let lostAt = 0;
  const connection = new Redis(url, {
    tls,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    disconnectTimeout: 0,
    socketTimeout: SILENCE_MILLISECONDS,
    retryStrategy: (attempt) => {
      if (attempt === 1) lostAt = performance.now();
      if (!connected || performance.now() - lostAt > patience) return null;
      return Math.min(RECONNECT_MILLISECONDS.most, RECONNECT_MILLISECONDS.step * (attempt - 1));
    },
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
    connected = true;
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

async function importPeers(): Promise<[Server["bullmq"], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new CofireError("BAD_OPTION", "redis needs two optional packages: run npm install bullmq ioredis");
  }
}
