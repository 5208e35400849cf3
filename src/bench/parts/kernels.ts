/* Each kernel beside its baselines, on one core. */

import { CofireError } from "../../errors.js";
import { badOption } from "../../options.js";
import { isolated } from "../isolate.js";
import { CASES } from "../kernels/measure.js";
import { timeInPython } from "../kernels/python.js";
import type { Compared, Part } from "./part.js";

const EFFORT = { quick: { milliseconds: 50, repeats: 2 }, full: { milliseconds: 1000, repeats: 3 } };

interface Times {
  readonly name: string;
  /** The wall time of the fastest run, and its processor time. */
  readonly milliseconds: number;
  readonly cpuMilliseconds: number;
}

export interface KernelResult extends Times, Compared {
  readonly suite: string;
  /** The command that spends its time in this kernel. */
  readonly usedBy: string;
  readonly size: string;
  /** `ratio` is how many times as fast cofire is, and `agrees` whether both got the same result. */
  readonly baselines: readonly (Times & { readonly ratio: number; readonly agrees: boolean })[];
}

/** The places in `CASES` of the kernels whose names contain `only`. */
export function chooseKernels(only = ""): number[] {
  const chosen = [...CASES.keys()].filter((i) =>
    `${CASES[i].suite} ${CASES[i].name}`.toLowerCase().includes(only.toLowerCase()),
  );
  if (chosen.length > 0) return chosen;
  throw badOption("only", 'part of a kernel\'s name, such as "encoding" or "pair counts"', only);
}

function agree(ours: Float64Array, theirs: Float64Array, tolerance: number): boolean {
  const allowed = tolerance * ours.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  return ours.length === theirs.length && ours.every((value, i) => Math.abs(value - theirs[i]) <= allowed);
}

export const kernels: Part<KernelResult> = {
  async *measure({ quick, only }, { signal, withPython }): AsyncGenerator<KernelResult> {
    const effort = quick ? EFFORT.quick : EFFORT.full;
    for (const index of chooseKernels(only)) {
      const { suite, name, usedBy } = CASES[index];
      const {
        size,
        python,
        tolerance = 0,
        timed,
      } = await isolated("kernel", { index, quick, effort }, signal);
      const [{ milliseconds, cpuMilliseconds, result: ours }, ...others] = timed;
      if (withPython && python) others.push(...(await timeInPython(suite, python, effort, signal)));
      const baselines = others.map(({ result, ...times }) => ({
        ...times,
        ratio: times.milliseconds / milliseconds,
        agrees: agree(ours, result, tolerance),
      }));
      yield { suite, name, usedBy, size, milliseconds, cpuMilliseconds, baselines };
      const other = baselines.find(({ agrees }) => !agrees);
      if (other)
        throw new CofireError("WORKER_FAILED", `${name}: cofire and ${other.name} got different results`);
    }
  },

  summarize: () => ({}),

  chart: (results) => ({
    title: { text: "Kernels, on one core" },
    width: 420,
    data: {
      values: results.flatMap(({ name, baselines }) => baselines.map((each) => ({ ...each, kernel: name }))),
    },
    mark: { type: "point", filled: true, size: 70 },
    encoding: {
      x: {
        field: "ratio",
        type: "quantitative",
        scale: { type: "log" },
        title: "cofire's speed ÷ the baseline's",
      },
      y: { field: "kernel", type: "nominal", sort: null, title: null, axis: { labelLimit: 320, grid: true } },
      color: { field: "name", type: "nominal", title: "Baseline", scale: { scheme: "tableau10" } },
    },
  }),
};
