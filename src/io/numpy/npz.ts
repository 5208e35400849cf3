import { crc32, createInflateRaw } from "node:zlib";
import yauzl, { type Entry } from "yauzl";
import type { Job } from "../../engine/job.js";
import { badInput, CofireError } from "../../errors.js";
import { type Bytes, chunksOf, gather, readOnce, sliceBytes } from "../bytes.js";
import { decompress } from "../source.js";
import { type NpyArray, parseNpy } from "./npy.js";

/** A zip of `.npy` files. */
export interface Npz {
  readonly name: string;
  /** The arrays' names, without `.npy`. */
  readonly keys: readonly string[];
  /** Everything in the archive. */
  readonly files: readonly string[];
  /** An uncompressed array stays where it is, and its checksum is not read unless `verify` asks for that. */
  array(key: string, verify?: boolean): Promise<NpyArray>;
}

interface Member {
  readonly entry: Entry;
  readonly stored: Bytes;
}

const CHUNK_BYTES = 2 ** 20;

export async function openNpz(job: Job, bytes: Bytes): Promise<Npz> {
  const { name } = bytes;
  const { members, files } = await listMembers(job, bytes).catch((error) => {
    if (error instanceof CofireError || !(error instanceof Error) || error.name !== "Error") throw error;
    throw new CofireError("BAD_INPUT", `${name}: is a zip archive that is cut off or damaged`, {
      cause: error,
    });
  });
  return {
    name,
    keys: [...members.keys()],
    files,
    async array(key, verify = false): Promise<NpyArray> {
      const member = members.get(key);
      if (member === undefined) throw badInput(name, `has no array named ${key}`);
      return parseNpy(await contentOf(job, member, verify));
    },
  };
}

class BytesReader extends yauzl.RandomAccessReader {
  constructor(private readonly bytes: Bytes) {
    super();
  }

  override read(
    target: Buffer,
    at: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    try {
      target.set(readOnce(this.bytes, position, length), at);
      queueMicrotask(() => done(null));
    } catch (error) {
      done(error as Error);
    }
  }
}

async function listMembers(
  job: Job,
  bytes: Bytes,
): Promise<{ members: Map<string, Member>; files: string[] }> {
  const zip = await yauzl.fromRandomAccessReaderPromise(new BytesReader(bytes), bytes.size);
  const members = new Map<string, Member>();
  const files: string[] = [];
  for await (const entry of zip.eachEntry()) {
    await job.pause();
    files.push(entry.fileName);
    if (!entry.fileName.endsWith(".npy")) continue;
    const key = entry.fileName.slice(0, -".npy".length);
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = {
      ...sliceBytes(bytes, fileDataStart, entry.compressedSize),
      name: `${bytes.name}: ${key}`,
    };
    members.set(key, { entry, stored });
  }
  return { members, files };
}

async function contentOf(job: Job, { entry, stored }: Member, verify: boolean): Promise<Bytes> {
  const { name } = stored;
  if (!entry.canDecodeFileData())
    throw badInput(name, "is encrypted, or compressed by another method than deflate");
  if (entry.compressionMethod === 0) {
    if (verify) for await (const _ of checked(job, name, entry, chunksOf(stored, CHUNK_BYTES)));
    return stored;
  }
  job.requireMemory(entry.uncompressedSize, name);
  const inflated = decompress(
    name,
    chunksOf(stored, CHUNK_BYTES),
    createInflateRaw({ chunkSize: CHUNK_BYTES }),
  );
  return gather(name, checked(job, name, entry, inflated), (size) => {
    if (size > entry.uncompressedSize) throw badInput(name, "is damaged: it is longer than its header says");
  });
}

/** Passes the chunks on, and fails at their end if they do not have the entry's checksum. */
async function* checked(
  job: Job,
  name: string,
  entry: Entry,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let checksum = 0;
  for await (const chunk of chunks) {
    await job.pause();
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw badInput(name, "is damaged: its checksum is wrong");
}
