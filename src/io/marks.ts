/* Tells whether a file that another process sees, later or elsewhere, is the one that this process read. */

import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { badInput } from "../errors.js";
import { type FileStore, fileError, openBytes, stampOf, withScope } from "./bytes.js";
import { replacing } from "./pack.js";

/** What a file has in common on every machine that mounts it. To hash all of it would take as long as to learn. */
interface Mark {
  readonly size: number;
  /** In whole seconds, which every file system keeps. */
  readonly modified: number;
  /** A hash of blocks from all over the file. */
  readonly blocks: string;
}

const BLOCKS = 256;
const BLOCK_BYTES = 2 ** 14;

interface MarkedFile {
  readonly path: string;
  readonly mark: Mark;
}

/** A copy of `value` for another process: the files that it reads from go by their marks. */
export function markFiles(value: unknown): Promise<unknown> {
  return replaceFiles<FileStore>(value, async ({ path, stamp }) => {
    const { store, mark } = await findFile(path);
    if (store.stamp !== stamp) throw badInput(path, "changed after it was opened");
    return { path, mark };
  });
}

/** What `markFiles` was given, if this process finds the same files at those paths. */
export function openMarkedFiles(value: unknown): Promise<unknown> {
  return replaceFiles<MarkedFile>(value, async ({ path, mark: wanted }) => {
    const { store, mark } = await findFile(path);
    const difference = differenceOf(mark, wanted);
    if (difference !== undefined) throw badInput(path, `is a different file here: ${difference}`);
    return store;
  });
}

function differenceOf(found: Mark, wanted: Mark): string | undefined {
  if (found.size !== wanted.size) return `it has ${found.size} bytes, not ${wanted.size}`;
  if (found.blocks !== wanted.blocks) return "its content differs";
  if (found.modified !== wanted.modified)
    return "it was last changed at another time; make any copy with cp -p or rsync -t";
  return undefined;
}

async function replaceFiles<File extends { path: string }>(
  value: unknown,
  replace: (file: File) => Promise<unknown>,
): Promise<unknown> {
  const files = new Map<object, unknown>();
  replacing(value, (part) => ("path" in part ? files.set(part, undefined) : undefined));
  for (const file of files.keys()) files.set(file, await replace(file as File));
  return replacing(value, (part) => files.get(part));
}

/** The file at `path` as it is now. */
async function findFile(path: string): Promise<{ store: FileStore; mark: Mark }> {
  const stats = await stat(path).catch((error) => Promise.reject(fileError(path, error)));
  if (!stats.isFile()) throw badInput(path, "is not a file");
  const { size } = stats;
  const store = { path, stamp: stampOf(stats) };
  const hash = createHash("sha256");
  withScope((scope) => {
    const read = openBytes({ name: path, store, start: 0, size }, scope);
    const stride = Math.max(BLOCK_BYTES, Math.ceil(size / BLOCKS));
    for (let at = 0; at < size; at += stride) hash.update(read(at, Math.min(BLOCK_BYTES, size - at)));
  });
  return { store, mark: { size, modified: Math.floor(stats.mtimeMs / 1000), blocks: hash.digest("hex") } };
}
