import { createWriteStream } from "node:fs";
import { chmod, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { badInput } from "../errors.js";
import { badOption } from "../options.js";
import { fileError } from "./bytes.js";
import { makeScratch } from "./scratch.js";

export type Content =
  string | Uint8Array | Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

/**
 * Writes a file whole or not at all, through to the disk. After a failure or an abort, `path` is as it was and
 * nothing is left over.
 *
 * @param content the content, or a function that makes it with the use of a folder for temporary files
 */
export async function writeAtomically(
  path: string,
  content: Content | ((scratch: string) => Content),
  signal?: AbortSignal,
): Promise<void> {
  if (typeof path !== "string" || path === "") throw badOption("path", "a file's path", path);
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw badInput(path, "is a folder, not a file");
  if (existing?.isFile() === false) throw badInput(path, "is a device or a pipe, not a file");
  // A link keeps pointing to the file, and the rename stays within one file system.
  const target = existing ? await realpath(path) : path;
  const scratch = await makeScratch(dirname(target)).catch((error) =>
    Promise.reject(fileError(path, error, "written")),
  );
  const draft = join(scratch, "draft");
  try {
    const made = typeof content === "function" ? content(scratch) : content;
    const chunks = typeof made === "string" || made instanceof Uint8Array ? [made] : made;
    await pipeline(chunks, createWriteStream(draft, { flush: true }), { signal });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
    await syncFolder(dirname(target));
  } catch (error) {
    signal?.throwIfAborted();
    throw fileError(path, error, "written");
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

/** Makes a rename outlast a power cut. Windows and some file systems can't sync a folder, and the file is whole anyway. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, "r").catch(() => undefined);
  await folder?.sync().catch(() => {});
  await folder?.close();
}
