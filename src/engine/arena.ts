import { CofireError, formatBytes } from "../errors.js";
import type { Lists } from "../matrix/lists.js";
import { type ArrayType, copyInto, type TypedArray, typeOf } from "../matrix/typed.js";
import { STRUCTS } from "./kernels/structs.js";

type Structs = typeof STRUCTS;

/** A value for each 32-bit field of a struct. A pointer is an array of the arena, or 0 for none. */
export type Fields<Name extends keyof Structs> = {
  readonly [Field in keyof Structs[Name] as Structs[Name][Field] extends { kind: "wide" }
    ? never
    : Field]: Structs[Name][Field] extends { kind: "pointer" } ? TypedArray | 0 : number;
};

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;
/** Arrays start on a cache line, and a kernel may read one more past an array's end. */
const ALIGNMENT = 64;
const OVERREAD = 64;

/**
 * Hands out arrays in one thread's wasm memory, where kernels can reach them. They last until the task ends.
 *
 * The memory is declared shared, though no other thread sees it, because views of a shared memory stay valid
 * when it grows.
 */
export class Arena {
  readonly memory: WebAssembly.Memory = reserveMemory();
  /** The first free byte. Setting it back frees everything allocated since. */
  top = ALIGNMENT;
  /** Asking the memory for it takes longer than an allocation. */
  #buffer = this.memory.buffer;

  zeros<Array extends TypedArray>(type: ArrayType<Array>, length: number): Array {
    const array = this.uninitialized(type, length);
    array.fill(0);
    return array;
  }

  uninitialized<Array extends TypedArray>(type: ArrayType<Array>, length: number): Array {
    const start = this.top;
    const end = Math.ceil((start + length * type.BYTES_PER_ELEMENT + OVERREAD) / ALIGNMENT) * ALIGNMENT;
    this.#growTo(end);
    this.top = end;
    return new type(this.#buffer as unknown as SharedArrayBuffer, start, length);
  }

  copy<Array extends TypedArray>(source: Array): Array {
    const array = this.uninitialized(typeOf(source), source.length);
    copyInto(array, 0, source);
    return array;
  }

  copyLists({ indptr, indices }: Lists): Lists {
    return { indptr: this.copy(indptr), indices: this.copy(indices) };
  }

  /** An instance of the `@unmanaged` class of this name in assembly/. `STRUCTS` says where each field is. */
  struct<Name extends keyof Structs>(name: Name, values: Fields<Name>): Int32Array {
    const fields: [string, { at: number; end: number; kind: string }][] = Object.entries(STRUCTS[name]);
    const ints = this.zeros(Int32Array, fields[fields.length - 1][1].end);
    const floats = new Float32Array(ints.buffer, ints.byteOffset, ints.length);
    for (const [field, { at, kind }] of fields) {
      if (kind === "wide") continue;
      const value = (values as Record<string, number | TypedArray>)[field];
      (kind === "float" ? floats : ints)[at] = typeof value === "number" ? value : value.byteOffset;
    }
    return ints;
  }

  /** Runs `work`, then frees what it allocated. */
  scoped<Result>(work: () => Result): Result {
    const { top } = this;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  clear(): void {
    this.top = ALIGNMENT;
  }

  #growTo(bytes: number): void {
    const have = this.#buffer.byteLength / PAGE_BYTES;
    const need = Math.ceil(bytes / PAGE_BYTES);
    if (need <= have) return;
    if (need > MAX_PAGES) {
      throw new CofireError(
        "TOO_LARGE",
        `a step needs ${formatBytes(bytes)} on one thread, and the limit is 4 GiB`,
      );
    }
    this.memory.grow(Math.min(Math.max(need, 2 * have), MAX_PAGES) - have);
    this.#buffer = this.memory.buffer;
  }
}

function reserveMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  } catch (cause) {
    throw new CofireError(
      "WORKER_FAILED",
      "the process is out of address space: WebAssembly reserves about 10 GiB of it per thread, though it uses far less memory. Lift the limit with ulimit -v unlimited, or use fewer threads",
      { cause },
    );
  }
}
