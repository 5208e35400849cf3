// npm run bench -- [PART...] [--quick] [--out FOLDER]. docs/performance.md describes the parts.
import { mkdir, writeFile } from "node:fs/promises";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { toSvg } from "../dist/report/charts.js";
import { pythonVersions } from "./harness/python.js";
import { kernels } from "./parts/kernels.js";
import { printed } from "./parts/printed.js";
import { scaling } from "./parts/scaling.js";
import { threads } from "./parts/threads.js";

/** Each part prints its table, and returns its figures and a Vega-Lite chart. */
const PARTS = { kernels, scaling, printed, threads };

function whole(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

const wholes = (text) => text.split(",").map(whole);

const command = new Command("npm run bench --")
  .description("Times the kernels beside their baselines, and the whole learner at growing sizes.")
  .addArgument(new Argument("[parts...]", "what to run; by default, everything").choices(Object.keys(PARTS)))
  .option("--quick", "small sizes and few repeats")
  .option("--out <folder>", "where the JSON and the charts go", "bench/results")
  .option("--only <text>", "kernels: only those whose name contains this", "")
  .option("--up-to <power>", "scaling: the largest net has 2^power units", whole)
  .option("--widths <list>", "your own net, from the top down; repeat it for a series", (text, all = []) => [
    ...all,
    wholes(text),
  ])
  .option("--degree <list>", "mean children per unit", wholes)
  .option("--active <k>", "top units on per sample", whole)
  .option("--samples <count>", "by default 20 per top unit and active one, or the paper's bound", whole)
  .addOption(new Option("--wiring <kind>").choices(["random", "regular"]))
  .addOption(new Option("--observed <kind>").choices(["threshold", "linear"]))
  .addOption(new Option("--method <name>").choices(["default", "paper"]).default("default"))
  .option("--threads <count>", "worker threads, or the most to try", whole, availableParallelism())
  .parse();
const options = command.opts();
const ownNet = options.widths !== undefined;
const names = command.args.length > 0 ? command.args : ownNet ? ["scaling"] : Object.keys(PARTS);

const machine = {
  cpu: cpus()[0]?.model,
  cores: availableParallelism(),
  memory: totalmem(),
  node: process.version,
  python: pythonVersions(),
};
console.log(`${machine.cpu}, ${machine.cores} cores, Node ${machine.node}, ${machine.python ?? "no NumPy"}`);

await mkdir(options.out, { recursive: true });
for (const name of names) {
  const { figures, chart } = await PARTS[name](options, machine);
  await writeFile(
    join(options.out, `${name}.json`),
    `${JSON.stringify({ machine, options, ...figures }, null, 2)}\n`,
  );
  await writeFile(join(options.out, `${name}.svg`), await toSvg(chart, chart.title.text ?? chart.title));
}
console.log(`\nThe figures and charts are in ${options.out}.`);
