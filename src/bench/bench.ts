import { mkdir } from "node:fs/promises";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "../io/atomic.js";
import { fileError } from "../io/bytes.js";
import { VERSION } from "../version.js";
import { Earlier } from "./earlier.js";
import { pythonVersions } from "./kernels/python.js";
import { chooseKernels, type KernelResult, kernels } from "./parts/kernels.js";
import type { Part, PointResult, Summary } from "./parts/part.js";
import { printed } from "./parts/printed.js";
import { type Growth, scaling } from "./parts/scaling.js";
import { type Amdahl, type ThreadResult, threads } from "./parts/threads.js";
import { type BenchSettings, type PartName, type Settings, settle } from "./settings.js";

export interface BenchOptions extends BenchSettings {
  /** An earlier run, or the path of its JSON. Settings that are not given are then that run's. */
  compare?: Benchmarks | string;
  /** A file for the JSON, which is written again after each measurement. */
  output?: string;
  /** A folder for each part's own JSON and its chart. */
  out?: string;
  signal?: AbortSignal;
  /** Given the run so far after each measurement, and the part that it belongs to. */
  onResult?: (run: Benchmarks, part: PartName) => void;
  /** Told if the earlier run can't fairly be compared. */
  onWarning?: (message: string) => void;
}

export interface Benchmarks {
  /** Of cofire. */
  readonly version: string;
  readonly machine: {
    readonly cpu: string;
    readonly cores: number;
    readonly memory: number;
    readonly platform: string;
    readonly node: string;
    /** The versions of NumPy and SciPy, if the kernels were timed beside them. */
    readonly python: string | null;
  };
  readonly options: Settings;
  /** What the earlier run was made with. */
  readonly comparedWith?: Earlier["about"];
  /** False if the run has not ended, or ended early. */
  readonly complete: boolean;
  readonly parts: {
    readonly scaling?: Growth & { readonly results: readonly PointResult[] };
    readonly threads?: Amdahl & { readonly results: readonly ThreadResult[] };
    readonly kernels?: Summary & { readonly results: readonly KernelResult[] };
    readonly printed?: Growth & { readonly results: readonly PointResult[] };
  };
}

const PARTS: Record<PartName, Part<object>> = { scaling, threads, kernels, printed };

/**
 * Times the learner on nets of growing size and on more and more threads, and the kernels beside their baselines.
 * Each measurement runs in a process of its own.
 *
 * @example
 * const { parts } = await bench({ widths: [[4096, 4096], [16_384, 16_384]], flip: 0.001 });
 * console.log(parts.scaling?.exponent);
 */
export async function bench(options: BenchOptions = {}): Promise<Benchmarks> {
  const { compare, output, out, signal, onResult, onWarning } = options;
  const earlier = compare === undefined ? undefined : await Earlier.open(compare);
  const settings = settle(options, earlier?.settings);
  chooseKernels(settings.only);
  if (out !== undefined)
    await mkdir(out, { recursive: true }).catch((error) =>
      Promise.reject(fileError(out, error, "used as a folder")),
    );
  const machine = await describeMachine(settings, signal);
  if (earlier && (earlier.about.cpu !== machine.cpu || earlier.about.node !== machine.node))
    onWarning?.(`the earlier run was on ${earlier.about.cpu} with Node ${earlier.about.node}`);

  const heading = { version: VERSION, machine, options: settings, comparedWith: earlier?.about };
  const surroundings = { signal, withPython: machine.python !== null, repeats: settings.repeats };
  let run: Benchmarks = { ...heading, complete: false, parts: {} };
  for (const name of settings.parts) {
    const part = PARTS[name];
    let results: object[] = [];
    for await (const result of part.measure(settings, surroundings)) {
      results = [...results, { ...result, ...earlier?.beside(name, result) }];
      const figures = { results, ...part.summarize(results, settings) };
      run = { ...run, parts: { ...run.parts, [name]: figures } };
      // A finished measurement is saved even if the call has just been aborted.
      if (output !== undefined) await writeJson(output, run);
      if (out !== undefined) {
        await writeJson(join(out, `${name}.json`), {
          ...heading,
          options: { ...settings, parts: [name] },
          ...figures,
        });
        await writeChart(join(out, `${name}.svg`), part.chart(results, figures));
      }
      onResult?.(run, name);
    }
    if (earlier && !results.some((result) => "earlier" in result))
      onWarning?.(`the earlier run has no ${name} measurement with the same sizes and threads`);
  }
  run = { ...run, complete: true };
  if (output !== undefined) await writeJson(output, run);
  return run;
}

async function describeMachine({ parts }: Settings, signal?: AbortSignal): Promise<Benchmarks["machine"]> {
  return {
    cpu: cpus()[0]?.model ?? "an unknown processor",
    cores: availableParallelism(),
    memory: totalmem(),
    platform: `${process.platform} ${process.arch}`,
    node: process.version,
    python: parts.includes("kernels") ? await pythonVersions(signal) : null,
  };
}

function writeJson(path: string, value: object): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
}

async function writeChart(path: string, chart: ReturnType<Part<object>["chart"]>): Promise<void> {
  const { toSvg } = await import("../report/charts.js");
  await writeAtomically(path, await toSvg(chart as unknown as Parameters<typeof toSvg>[0], chart.title.text));
}
