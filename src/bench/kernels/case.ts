import type { ThreadContext } from "../../engine/serve.js";
import type { TypedArray } from "../../matrix/typed.js";

/** One kernel at one size. */
export interface Case {
  readonly name: string;
  /** The command that spends its time in this kernel. */
  readonly usedBy: string;
  /** Builds the inputs, untimed. `context` is fresh, and has the kernels and their arena. */
  prepare(given: { quick: boolean; context: ThreadContext }): Trial | Promise<Trial>;
}

export interface Trial {
  /** The inputs, in words. */
  readonly size: string;
  readonly cofire: Contender;
  /** By name, such as "plain JS". */
  readonly baselines: Readonly<Record<string, Contender>>;
  readonly python?: PythonCall;
  /** The largest difference allowed, as a share of the largest value; 0 unless given. */
  readonly tolerance?: number;
}

/** `run` is timed. Its output, after the untimed `finish` if there is one, must equal that of the others. */
export type Contender =
  (() => ArrayLike<number>) | { run(): unknown; finish(output: never): ArrayLike<number> };

/** A function in the suite's file in ../numpy, and its keyword arguments. */
export interface PythonCall {
  readonly function: string;
  readonly inputs: Readonly<Record<string, number | TypedArray>>;
}

/** Each contender runs at least this long and this often. Its best time counts, since noise only adds. */
export interface Effort {
  readonly milliseconds: number;
  readonly repeats: number;
}

export interface Timed {
  readonly name: string;
  readonly milliseconds: number;
  readonly cpuMilliseconds: number;
  readonly result: Float64Array;
}
