/* A checkpoint's folder: checkpoint.json says what is being learned, and each saved step has a file. */

import { createHash, type Hash } from "node:crypto";
import { createReadStream, existsSync, type ReadStream } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { writeAtomically } from "../io/atomic.js";
import { fileError } from "../io/bytes.js";
import { markFiles } from "../io/marks.js";
import { digestOf, pack, replacing, unpack } from "../io/pack.js";
import type { Samples } from "../matrix/samples.js";
import { badOption } from "../options.js";
import { buildId } from "../version.js";
import { type FolderLock, lockFolder } from "./folder-lock.js";

export interface Saved {
  readonly value: unknown;
  /** The number of the step after this one and all those within it. */
  readonly next: number;
}

const TITLE = "checkpoint.json";
const STEP_FILE = /^step-(\d+)\.bin$/;
const READ_BYTES = 2 ** 22;
/** A step's file ends with the SHA-256 of its run's title, its number and the rest, so it serves nowhere else. */
const HASH_BYTES = 32;

export class StepFolder {
  private constructor(
    private readonly path: string,
    private readonly title: string,
    private readonly lock: FolderLock,
    private readonly signal: AbortSignal | undefined,
  ) {}

  static async open(
    path: string,
    job: Job,
    samples: Samples,
    options: Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<StepFolder> {
    if (typeof path !== "string" || path === "") throw badOption("checkpoint", "a folder's path", path);
    const unusable = (error: unknown): Promise<never> =>
      Promise.reject(fileError(path, error, "used as a folder"));
    await mkdir(path, { recursive: true }).catch(unusable);
    const lock = await lockFolder(path, signal);
    try {
      const names = await readdir(path).catch(unusable);
      const title = { cofire: buildId(), samples: await identify(job, samples), ...options };
      const text = `${JSON.stringify(title, null, 2)}\n`;
      if (names.includes(TITLE)) await checkTitle(path, title);
      else if (names.some((name) => STEP_FILE.test(name)))
        throw badInput(path, `has lost its ${TITLE}; remove the folder, or name another`);
      else await writeAtomically(join(path, TITLE), text, signal);
      return new StepFolder(path, text, lock, signal);
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  close(): void {
    this.lock.release();
  }

  async read(step: number): Promise<Saved | undefined> {
    const path = this.#fileOf(step);
    if (!existsSync(path)) return undefined;
    const open = (): ReadStream => createReadStream(path, { highWaterMark: READ_BYTES, signal: this.signal });
    try {
      if (!(await isWhole(this.#hashFor(step), open())))
        throw badInput(path, "is damaged, or is from another run; remove it, and its step is done again");
      const stream = open();
      return (await unpack(stream[Symbol.asyncIterator]()).finally(() => stream.destroy())) as Saved;
    } catch (error) {
      this.signal?.throwIfAborted();
      throw fileError(path, error);
    }
  }

  async write(step: number, saved: Saved): Promise<void> {
    this.lock.check();
    await writeAtomically(this.#fileOf(step), withHash(this.#hashFor(step), pack(saved)), this.signal);
    // That file is on the disk by now, so a crash can't lose both it and these.
    for (const name of await readdir(this.path)) {
      const other = Number(STEP_FILE.exec(name)?.[1]);
      if (other > step && other < saved.next) await rm(join(this.path, name), { force: true });
    }
  }

  #hashFor(step: number): Hash {
    return createHash("sha256").update(`${this.title}${step}\n`);
  }

  #fileOf(step: number): string {
    return join(this.path, `step-${step}.bin`);
  }
}

/** A hash of the samples, wherever they are and whatever they are called. */
async function identify(job: Job, samples: Samples): Promise<string> {
  const nameless = (value: unknown): unknown =>
    replacing(value, (part) => {
      if (!("name" in part || "path" in part)) return undefined;
      const { name: _name, path: _path, ...rest } = part as Record<string, unknown>;
      return nameless(rest);
    });
  return digestOf(nameless(await markFiles(samples)), () => job.pause());
}

async function checkTitle(folder: string, title: Record<string, unknown>): Promise<void> {
  const path = join(folder, TITLE);
  const text = await readFile(path, "utf8").catch((error) => Promise.reject(fileError(path, error)));
  let found: Record<string, unknown> | undefined;
  try {
    found = JSON.parse(text);
  } catch {}
  if (typeof found?.cofire !== "string") throw badInput(path, "is not cofire's; name another folder");
  const key = Object.keys({ ...title, ...found }).find((name) => found[name] !== title[name]);
  if (key === undefined) return;
  const other =
    key === "samples"
      ? "other samples, or a file that has changed since"
      : `${key} ${found[key] ?? "unset"}, not ${title[key] ?? "unset"}`;
  throw badInput(folder, `holds the checkpoint of a run with ${other}; remove the folder, or name another`);
}

function* withHash(hash: Hash, chunks: readonly Uint8Array[]): Generator<Uint8Array> {
  for (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
  yield hash.digest();
}

async function isWhole(hash: Hash, chunks: AsyncIterable<Buffer>): Promise<boolean> {
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([tail, chunk]);
    hash.update(bytes.subarray(0, -HASH_BYTES));
    tail = bytes.subarray(-HASH_BYTES);
  }
  return hash.digest().equals(tail);
}
