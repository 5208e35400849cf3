import { closeSync, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Context } from "../engine/task.js";
import { badInput } from "../errors.js";

/** A stretch of a file or of shared memory, which any thread can read at any offset. */
export interface Bytes {
  /** What error messages call it. */
  readonly name: string;
  readonly store: FileStore | MemoryStore;
  readonly start: number;
  readonly size: number;
}

export interface FileStore {
  readonly path: string;
  /** From `stampOf`, when the file was first opened. */
  readonly stamp: string;
}

interface MemoryStore {
  /** `PAGE_BYTES` each but the last, so that no single buffer limits the total. */
  readonly pages: readonly Uint8Array[];
}

/** Copies bytes to the start of a buffer of their own, so that a view of any type is aligned. */
export type ReadBytes = (offset: number, length: number) => Buffer;

/** Whoever closes files when the work ends. */
export type Scope = Pick<Context, "defer">;

const PAGE_BYTES = 2 ** 22;
/** Under the most that one system call reads. */
const MAX_READ_BYTES = 2 ** 30;
/** How much of a stream is read at a time. */
export const CHUNK_BYTES: number = 2 ** 16;

export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}/${size}/${mtimeMs}`;
}

/** A failed system call as bad input that names the file. Any other error is returned as it is. */
export function fileError(name: string, error: unknown, action = "read"): unknown {
  const { errno, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  if (errno === undefined || syscall === undefined) return error;
  return badInput(name, `cannot be ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? `error ${errno}`}`);
}

export function sliceBytes(bytes: Bytes, offset: number, size: number): Bytes {
  if (offset + size > bytes.size) {
    throw badInput(bytes.name, `is cut off: expected ${offset + size} bytes, found ${bytes.size}`);
  }
  return { ...bytes, start: bytes.start + offset, size };
}

export function openBytes(bytes: Bytes, scope: Scope): ReadBytes {
  const { name, store } = bytes;
  const copy = "pages" in store ? copyFromPages(store) : copyFromFile(name, store, scope);
  return (offset, length) => {
    const { start } = sliceBytes(bytes, offset, length);
    const target = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length; ) done += copy(target, done, start + done);
    return target;
  };
}

/** Runs `work`, then closes the files that it opened. */
export function withScope<Result>(work: (scope: Scope) => Result): Result {
  const cleanUps: (() => void)[] = [];
  try {
    return work({ defer: (cleanUp) => cleanUps.push(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
  }
}

/** A single read, for headers and other occasional needs. */
export function readOnce(bytes: Bytes, offset: number, length: number): Buffer {
  return withScope((scope) => openBytes(bytes, scope)(offset, length));
}

export function* chunksOf(bytes: Bytes, size: number = CHUNK_BYTES): Generator<Buffer> {
  for (let offset = 0; offset < bytes.size; offset += size) {
    yield readOnce(bytes, offset, Math.min(size, bytes.size - offset));
  }
}

/** Copies a stream to shared memory. `onChunk` is told the size so far, and may refuse it. */
export async function gather(
  name: string,
  chunks: AsyncIterable<Uint8Array>,
  onChunk: (size: number) => void,
): Promise<Bytes> {
  const pages: Uint8Array[] = [];
  const page = Buffer.allocUnsafeSlow(PAGE_BYTES);
  const keep = (length: number): void => {
    const shared = new Uint8Array(new SharedArrayBuffer(length));
    shared.set(page.subarray(0, length));
    pages.push(shared);
  };
  let size = 0;
  for await (const chunk of chunks) {
    onChunk(size + chunk.length);
    for (let done = 0; done < chunk.length; ) {
      const part = chunk.subarray(done, done + PAGE_BYTES - (size % PAGE_BYTES));
      page.set(part, size % PAGE_BYTES);
      done += part.length;
      size += part.length;
      if (size % PAGE_BYTES === 0) keep(PAGE_BYTES);
    }
  }
  keep(size % PAGE_BYTES);
  return { name, store: { pages }, start: 0, size };
}

/** Fills some of `target` from index `at` on with the bytes at `position`, and says how many. */
type Copy = (target: Buffer, at: number, position: number) => number;

function copyFromPages({ pages }: MemoryStore): Copy {
  return (target, at, position) => {
    const offset = position % PAGE_BYTES;
    const part = pages[Math.floor(position / PAGE_BYTES)].subarray(offset, offset + target.length - at);
    target.set(part, at);
    return part.length;
  };
}

function copyFromFile(name: string, { path, stamp }: FileStore, scope: Scope): Copy {
  const changed = (): Error => badInput(name, "changed after it was opened");
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    throw fileError(name, error);
  }
  scope.defer(() => closeSync(file));
  if (stampOf(fstatSync(file)) !== stamp) throw changed();
  return (target, at, position) => {
    const length = readSync(file, target, at, Math.min(target.length - at, MAX_READ_BYTES), position);
    if (length === 0) throw changed();
    return length;
  };
}
