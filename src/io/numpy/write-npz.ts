import { Readable } from "node:stream";
import yazl from "yazl";
import { bytesOf, npyHeader } from "./npy.js";

/** An array to write. `descr` is NumPy's name for the type of its elements, which `chunks` hold. */
export interface NamedArray {
  readonly key: string;
  readonly descr: string;
  readonly shape: readonly number[];
  readonly chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** A zip's dates are in local time, so this one gives the same bytes in every time zone. */
const FIXED_DATE = new Date(1980, 0, 1, 12);
/** The checksum of a chunk this large takes a few milliseconds. */
const CHUNK_BYTES = 2 ** 19;

export function vector(
  key: string,
  descr: string,
  elements: ArrayBufferView & { length: number },
): NamedArray {
  return { key, descr, shape: [elements.length], chunks: [bytesOf(elements)] };
}

/** The bytes of an uncompressed `.npz`. Equal arrays give equal bytes. */
export async function* npzChunks(
  arrays: readonly NamedArray[],
  pause: () => Promise<void>,
): AsyncGenerator<Buffer> {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  const inputs = arrays.map((array) => {
    const input = Readable.from(npyChunks(array, pause), { objectMode: false }).on("error", fail);
    zip.addReadStream(input, `${array.key}.npy`, {
      compress: false,
      mtime: FIXED_DATE,
      forceDosTimestamp: true,
    });
    return input;
  });
  zip.on("error", fail).end();
  try {
    yield* output;
  } finally {
    for (const input of inputs) input.destroy();
  }
}

async function* npyChunks(
  { descr, shape, chunks }: NamedArray,
  pause: () => Promise<void>,
): AsyncGenerator<Uint8Array> {
  yield npyHeader(descr, shape);
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; offset += CHUNK_BYTES) {
      await pause();
      yield chunk.subarray(offset, offset + CHUNK_BYTES);
    }
  }
}
