import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { pipeline, Readable, type Transform } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { badOption } from "../options.js";
import { abortable } from "./abortable.js";
import { type Bytes, CHUNK_BYTES, chunksOf, fileError, gather, readOnce, stampOf } from "./bytes.js";

/** A file's path, `"-"` for standard input, a file's bytes, or a stream of them. */
export type Source = string | URL | Uint8Array | ArrayBuffer | AsyncIterable<Uint8Array | string>;

/** An open source, with any gzip taken off. It is read once, through `chunks` or `bytes`. */
export interface Input {
  readonly name: string;
  readonly format: "npy" | "zip" | "parquet" | "text";
  readonly chunks: AsyncIterable<Uint8Array>;
  /** The whole content, left where it is if that is a plain file. */
  bytes(): Promise<Bytes>;
}

const MAGIC_BYTES = 6;
/** The first bytes of formats that are not read, and what to tell their user. */
const OTHER_FORMATS: Readonly<Record<string, string>> = {
  "\x89HDF":
    "is an HDF5 file (.h5, .h5ad or .loom), which is not read; save its matrix with scipy.sparse.save_npz",
  "\xd0\xcf\x11\xe0": "is an Excel workbook or another Office file, which is not read; save the sheet as CSV",
  BZh9: "is packed with bzip2, and only gzip is read; unpack it first",
  "\xfd7zXZ": "is packed with xz, and only gzip is read; unpack it first",
  "(\xb5/\xfd": "is packed with Zstandard, and only gzip is read; unpack it first",
  ARROW1: "is an Arrow or Feather file, which is not read; save it as Parquet",
};
/** The slowest parser, that of quoted text, takes a few milliseconds for this much. */
const STEP_BYTES = 2 ** 14;

/** @param word what messages call a source that has no path */
export async function openSource(
  job: Job,
  source: Source,
  word: string,
  signal?: AbortSignal,
): Promise<Input> {
  if (source === "-") return openStream(job, "standard input", abortable(process.stdin, signal));
  if (source instanceof URL) return openFile(job, fileURLToPath(source), signal);
  if (typeof source === "string") return openFile(job, source, signal);
  if (source instanceof Uint8Array) return openStream(job, word, [source]);
  if (source instanceof ArrayBuffer) return openStream(job, word, [new Uint8Array(source)]);
  if (source?.[Symbol.asyncIterator] !== undefined) return openStream(job, word, abortable(source, signal));
  throw badOption("source", "a path, bytes or a stream", source);
}

/** The output of a zlib stream. Its failures become bad input. */
export async function* decompress(
  name: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  decoder: Transform,
): AsyncGenerator<Uint8Array> {
  try {
    // A failure destroys the decoder, and so surfaces here.
    yield* pipeline(Readable.from(chunks), decoder, () => {});
  } catch (error) {
    const code = String((error as NodeJS.ErrnoException)?.code);
    if (!code.startsWith("Z_")) throw error;
    throw badInput(name, code === "Z_BUF_ERROR" ? "is cut off" : `is damaged: ${(error as Error).message}`);
  }
}

async function openFile(job: Job, name: string, signal?: AbortSignal): Promise<Input> {
  const stats = await stat(name).catch((error) => Promise.reject(fileError(name, error)));
  if (stats.isDirectory()) throw badInput(name, "is a folder, not a file");
  if (!stats.isFile()) return openStream(job, name, abortable(createReadStream(name), signal));
  const store = { path: resolve(name), stamp: stampOf(stats) };
  const bytes: Bytes = { name, store, start: 0, size: stats.size };
  const format = formatOf(name, readOnce(bytes, 0, Math.min(MAGIC_BYTES, bytes.size)));
  const chunks = paced(job, name, chunksOf(bytes), bytes.size);
  return format === "gzip" ? openGzip(job, name, chunks) : { name, format, chunks, bytes: async () => bytes };
}

async function openStream(job: Job, name: string, stream: Chunks): Promise<Input> {
  const rest = paced(job, name, stream);
  let head: Buffer = Buffer.alloc(0);
  while (head.length < MAGIC_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  const format = formatOf(name, head);
  const chunks = prepend(head, rest);
  if (format === "gzip") return openGzip(job, name, chunks);
  const bytes = (): Promise<Bytes> => gather(name, chunks, (size) => job.requireMemory(size, name));
  return { name, format, chunks, bytes };
}

async function openGzip(job: Job, name: string, chunks: AsyncIterable<Uint8Array>): Promise<Input> {
  const { createGunzip } = await import("node:zlib");
  return openStream(job, name, decompress(name, chunks, createGunzip({ chunkSize: CHUNK_BYTES })));
}

function formatOf(name: string, head: Buffer): Input["format"] | "gzip" {
  if (head.length === 0) throw badInput(name, "is empty");
  const magic = head.toString("latin1", 0, MAGIC_BYTES);
  if (magic.startsWith("\x1f\x8b")) return "gzip";
  if (magic.startsWith("PK\x03\x04") || magic.startsWith("PK\x05\x06")) return "zip";
  // A header of text may begin with PAR1 too, but not with the 0x15 that opens Parquet's first record.
  if (magic.startsWith("PAR1\x15")) return "parquet";
  const other = Object.keys(OTHER_FORMATS).find((start) => magic.startsWith(start));
  if (other !== undefined) throw badInput(name, OTHER_FORMATS[other]);
  return "\x93NUMPY".startsWith(magic) ? "npy" : "text";
}

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** The stream in small chunks, with a pause for the event loop and the abort signal before each. */
async function* paced(job: Job, name: string, stream: Chunks, total?: number): AsyncGenerator<Uint8Array> {
  let done = 0;
  try {
    for await (const item of stream) {
      const chunk = typeof item === "string" ? Buffer.from(item) : item;
      if (!(chunk instanceof Uint8Array)) throw badOption("source", "a stream of bytes or text", chunk);
      for (let offset = 0; offset < chunk.length; offset += STEP_BYTES) {
        await job.pause();
        yield chunk.subarray(offset, offset + STEP_BYTES);
      }
      done += chunk.length;
      if (total !== undefined) job.report("read", done, total);
    }
  } catch (error) {
    throw fileError(name, error);
  }
}

async function* prepend(head: Uint8Array, rest: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield head;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}
