import { badInput } from "../../errors.js";
import { type Bytes, readOnce, sliceBytes } from "../bytes.js";
import { quote } from "../checks.js";

/** An array in NumPy's `.npy` format. */
export interface NpyArray {
  /** NumPy's letter for the kind of element, then its size in bytes: `f4`, `i8`, `b1`. */
  readonly type: string;
  readonly itemBytes: number;
  readonly bigEndian: boolean;
  readonly fortranOrder: boolean;
  readonly shape: readonly number[];
  readonly length: number;
  readonly data: Bytes;
}

/*
 *   | \x93NUMPY | major | minor | header length | a Python dict, padded with spaces | elements |
 *
 * The length takes two bytes in version 1, and four in versions 2 and 3.
 */
const MAGIC = "\x93NUMPY";
const ALIGNMENT = 64;
/** The header of a plain array takes about a hundred bytes. */
const MAX_HEADER_BYTES = 2 ** 20;

export function parseNpy(bytes: Bytes): NpyArray {
  const { name } = bytes;
  const { text, end } = readHeader(bytes);
  if (/['"]descr['"]\s*:\s*\[/.test(text)) throw badInput(name, "holds records with fields, not numbers");
  const descr = /['"]descr['"]\s*:\s*['"]([<>|=]?)([a-zA-Z])(\d*)[^'"]*['"]/.exec(text);
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text);
  const sizes = /['"]shape['"]\s*:\s*\(([\dL, ]*)\)/.exec(text);
  if (!descr || !order || !sizes) throw badInput(name, `has a damaged .npy header: ${quote(text.trim())}`);
  const [, endianness, kind, digits] = descr;
  if (kind === "O") throw badInput(name, "holds Python objects, not numbers");
  const shape = (sizes[1].match(/\d+/g) ?? []).map(Number);
  const length = shape.reduce((product, size) => product * size, 1);
  if (![...shape, length].every(Number.isSafeInteger)) {
    throw badInput(name, `claims an impossible shape, ${shape.join(" × ")}`);
  }
  const itemBytes = Number(digits) * (kind === "U" ? 4 : 1);
  return {
    type: `${kind}${itemBytes}`,
    itemBytes,
    bigEndian: endianness === ">",
    fortranOrder: order[1] === "True",
    shape,
    length,
    data: sliceBytes(bytes, end, length * itemBytes),
  };
}

function readHeader(bytes: Bytes): { text: string; end: number } {
  const lead = readOnce(bytes, 0, 12);
  if (lead.toString("latin1", 0, MAGIC.length) !== MAGIC) throw badInput(bytes.name, "is not a .npy array");
  const version = lead[6];
  if (version < 1 || version > 3) {
    throw badInput(bytes.name, `has .npy version ${version}, and only 1 to 3 are known`);
  }
  const [start, length] = version === 1 ? [10, lead.readUInt16LE(8)] : [12, lead.readUInt32LE(8)];
  if (length > MAX_HEADER_BYTES) throw badInput(bytes.name, `claims a header of ${length} bytes`);
  return { text: readOnce(bytes, start, length).toString("latin1"), end: start + length };
}

/** What precedes the elements of a C-order array. `descr` is NumPy's name for their type, such as `<f4`. */
export function npyHeader(descr: string, shape: readonly number[]): Buffer {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const dict = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const header = Buffer.alloc(Math.ceil((10 + dict.length + 1) / ALIGNMENT) * ALIGNMENT, " ");
  header.write(`${MAGIC}\x01\x00`, "latin1");
  header.writeUInt16LE(header.length - 10, 8);
  header.write(dict, 10);
  header.write("\n", header.length - 1);
  return header;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
