import type { Redis } from "ioredis";
import { CofireError } from "../errors.js";
import { buildId } from "../version.js";
import { parseAddress } from "./address.js";

/** Builds of the learner may differ in their results, so each has queues of its own. */
export const QUEUES = {
  get trials(): string {
    return `cofire-${buildId()}`;
  },
  get shares(): string {
    return `${this.trials}-learn`;
  },
};

/** The first with streams. */
const OLDEST_REDIS = 5;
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
        .then(() => checkServer(connection))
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

/** The queue asks the same as it starts, but on a bad answer it neither works nor gives up. */
async function checkServer(connection: Redis): Promise<void> {
  const info = await connection.info().catch(({ message }) => {
    throw new Error(`the queue needs the command INFO (${message})`);
  });
  if (/^(cluster_enabled:1|redis_mode:(cluster|sentinel))/m.test(info))
    throw new Error("it is part of a cluster or a sentinel, and the queue needs a single node");
  const version = /^redis_version:(\S+)/m.exec(info)?.[1];
  if (version !== undefined && Number.parseInt(version, 10) < OLDEST_REDIS)
    throw new Error(`it is Redis ${version}, and the queue needs ${OLDEST_REDIS} or later`);
}

/** Waits for a step of cleaning up, but not for long, since the server may be gone. */
export async function briefly(step: Promise<unknown>): Promise<void> {
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, CLEAN_UP_MILLISECONDS);
    step.catch(() => {}).then(() => resolve(clearTimeout(timer)));
  });
}

async function importPeers(): Promise<[Server["bullmq"], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new CofireError("BAD_OPTION", "redis needs two optional packages: run npm install bullmq ioredis");
  }
}
