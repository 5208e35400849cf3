import { readFileSync } from "node:fs";
import type { TypedArray } from "../matrix/typed.js";
import { packageFile } from "../version.js";
import type { Arena } from "./arena.js";
import type { Kernels } from "./kernels/index.js";

type Export = (...values: number[]) => number;

let compiled: WebAssembly.Module | undefined;

/** The kernels, working in `arena`. Where a kernel takes a pointer, its caller passes an array of that arena. */
export function loadKernels(arena: Arena): Kernels {
  compiled ??= new WebAssembly.Module(readFileSync(packageFile("dist/kernels.wasm")));
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory: arena.memory } });
  const bound = Object.entries(exports).map(([name, kernel]) => [
    name,
    (...values: (number | TypedArray)[]): number => {
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (typeof value !== "number") values[i] = value.byteOffset;
      }
      return (kernel as Export)(...(values as number[]));
    },
  ]);
  return Object.fromEntries(bound);
}
