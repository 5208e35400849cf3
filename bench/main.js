// npm run bench -- [FILTER] [--quick] [--json FILE]
import { readdir, writeFile } from "node:fs/promises";
import { cpus } from "node:os";
import { Command } from "commander";
import { measureCase } from "./harness/measure.js";
import { pythonVersions } from "./harness/python.js";

const SUITES = new URL("kernels/", import.meta.url);

const command = new Command("npm run bench --")
  .description("Times each kernel beside its baselines, on one core, and checks that their results agree.")
  .argument("[filter]", "run only the cases whose suite or name contains this")
  .option("--quick", "small sizes and few repeats")
  .option("--json <file>", "also write the figures to this file")
  .parse();
const [filter = ""] = command.args;
const { quick = false, json } = command.opts();

const cases = (await loadCases()).filter(({ suite, name }) =>
  `${suite} ${name}`.toLowerCase().includes(filter.toLowerCase()),
);
if (cases.length === 0) command.error(`no case matches "${filter}"`, { exitCode: 2 });

const machine = { cpu: cpus()[0]?.model, node: process.version, python: pythonVersions() };
console.log(`${machine.cpu}, Node ${machine.node}, ${machine.python ?? "no Python with NumPy and SciPy"}`);

const results = [];
for (const benchCase of cases) {
  const result = await measureCase(benchCase, { quick, withPython: machine.python !== null });
  print(result);
  results.push(result);
}
if (json !== undefined) await writeFile(json, `${JSON.stringify({ machine, quick, results }, null, 2)}\n`);
if (results.some(({ baselines }) => baselines.some(({ agrees }) => !agrees))) process.exitCode = 1;

async function loadCases() {
  const files = (await readdir(SUITES)).filter((file) => file.endsWith(".js")).sort();
  const found = [];
  for (const file of files) {
    const suite = file.slice(0, -".js".length);
    for (const benchCase of (await import(new URL(file, SUITES))).default)
      found.push({ suite, ...benchCase });
  }
  return found;
}

function print({ name, size, milliseconds, baselines }) {
  const line = (label, time) => `  ${label.padEnd(28)}${time.toFixed(2).padStart(11)} ms`;
  console.log(`\n${name}: ${size}\n${line("cofire", milliseconds)}`);
  for (const baseline of baselines) {
    const verdict = baseline.agrees ? `cofire is ${baseline.ratio.toFixed(2)}× as fast` : "RESULTS DIFFER";
    console.log(`${line(baseline.name, baseline.milliseconds)}   ${verdict}`);
  }
}
