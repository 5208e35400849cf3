import { Argument, Command } from "commander";
import type { Benchmarks, BenchOptions } from "../../bench/index.js";
import { PART_NAMES, type PartName } from "../../bench/settings.js";
import { choice, parseNumber, parseNumbers, withNoiseFlags } from "../flags.js";
import { checkOutput } from "../outputs.js";
import { action, type Result, type Session } from "../session.js";
import { printJson, printLines } from "../terminal.js";
import { findingLines, newLines } from "../timings.js";

interface Flags extends BenchOptions {
  compare?: string;
  json?: boolean;
}

export const benchCommand: Command = withNoiseFlags(
  new Command("bench")
    .description("time the learner at growing sizes and on more threads, and the kernels beside baselines")
    .addArgument(
      new Argument("[parts...]", "what to run (default: all, or scaling with --widths)").choices(PART_NAMES),
    )
    .option("--quick", "small sizes and few repeats")
    .option("--up-to <power>", "scaling: the largest net has 2^power units (default: 16)", parseNumber)
    .option(
      "--widths <list>",
      "a net of your own, from the top down; repeat it for a series",
      (text, all: number[][] = []) => [...all, parseNumbers(text)],
    )
    .option("--degree <list>", "mean children per unit (default: 32)", parseNumbers)
    .option("--active <count>", "top units that fire in each sample", parseNumber)
    .option("--samples <count>", "how many samples to simulate", parseNumber)
    .addOption(choice("--wiring <kind>", "how the children are drawn", ["random", "regular"]))
    .addOption(choice("--observed <kind>", "the observed layer", ["threshold", "linear"])),
)
  .addOption(choice("--method <name>", "cofire's own learner, or the paper as printed", ["default", "paper"]))
  .option("--repeats <count>", "each point of a learner is the median of so many runs", parseNumber)
  .option("--only <text>", "kernels: only those whose name contains this")
  .option("--compare <file>", "set the run beside this earlier one, and take its settings unless given")
  .option("-o, --output <file>", "write the JSON here after each measurement")
  .option("--out <folder>", "write each part's JSON and chart here")
  .action(action(runBench));

async function runBench({ run, writing }: Session, flags: Flags, ...names: string[]): Promise<Result> {
  if (flags.output !== undefined) await checkOutput(run, "benchmark results", flags.output, flags.compare);
  const { bench } = await import("../../bench/index.js");
  let last: { run: Benchmarks; part: PartName } | undefined;
  const call = bench({
    ...flags,
    parts: names.length > 0 ? (names as PartName[]) : undefined,
    signal: run.signal,
    onWarning: run.onWarning,
    onResult: (soFar, part) => {
      if (!flags.json) void printLines(newLines(soFar, part, last?.part));
      last = { run: soFar, part };
    },
  }).catch(async (error) => {
    if (flags.json && last) await printJson(last.run);
    throw error;
  });
  await writing(call);
  const result = await call;
  return { json: result, lines: findingLines(result, last?.part) };
}
