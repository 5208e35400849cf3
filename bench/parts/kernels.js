// Each kernel beside its baselines, on one core.
import { readdir } from "node:fs/promises";
import { measureCase } from "../harness/measure.js";

const SUITES = new URL("../kernels/", import.meta.url);

export async function kernels({ quick = false, only }, machine) {
  const wanted = ({ suite, name }) => `${suite} ${name}`.toLowerCase().includes(only.toLowerCase());
  const results = [];
  for (const benchCase of (await loadCases()).filter(wanted)) {
    results.push(await measureCase(benchCase, { quick, withPython: machine.python !== null }));
    print(results.at(-1));
  }
  if (results.length === 0) console.error(`No kernel matches "${only}".`);
  const values = results.flatMap(({ name, baselines }) =>
    baselines.map((each) => ({ ...each, kernel: name })),
  );
  if (results.length === 0 || values.some(({ agrees }) => !agrees)) process.exitCode = 1;
  const chart = {
    title: "Kernels, on one core",
    width: 420,
    data: { values },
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
  };
  return { figures: { results }, chart };
}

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
