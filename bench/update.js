// Learns a net on half of a table's rows, and then the other half: once from that net, and once afresh.

import { Command } from "commander";
import { batches, createEngine, evaluate, learn, readSamples, toSamples } from "../dist/index.js";
import { Random } from "../dist/random.js";

const RUNS = 3;
/** A number keeps its meaning if its unit's weights, before and after, have this cosine. */
const SAME = 0.75;

const command = new Command("node bench/update.js")
  .argument("<table>", "0/1 samples, of which a tenth are set aside to judge by")
  .option("--layout <kind>", "what a line of text holds")
  .option("--exact")
  .option("--soft")
  .option("--weights <kind>")
  .parse();
const { layout, ...kind } = command.opts();
const engine = createEngine({ threads: 1 });
const table = await readSamples(command.args[0], { layout });

const all = [];
for await (const { rows, indptr, indices } of batches(table)) {
  for (let row = 0; row < rows; row++) all.push([...indices.subarray(indptr[row], indptr[row + 1])]);
}
const order = new Random(1).permutation(all.length);

function part(start, end) {
  const rows = Array.from(order.subarray(start * all.length, end * all.length), (row) => all[row]);
  const indptr = [0];
  for (const row of rows) indptr.push(indptr.at(-1) + row.length);
  return toSamples({ indptr, indices: rows.flat(), columns: table.columns });
}

function weightsOf({ layers: [{ indptr, indices, weights }] }, unit) {
  const [start, end] = [indptr[unit], indptr[unit + 1] ?? 0];
  return new Map(Array.from(indices.subarray(start, end), (node, i) => [node, weights[start + i]]));
}

function cosine(a, b) {
  const dot = [...a].reduce((sum, [node, weight]) => sum + weight * (b.get(node) ?? 0), 0);
  return dot / (Math.hypot(...a.values()) * Math.hypot(...b.values()));
}

const [first, second, unseen] = await Promise.all([part(0, 0.45), part(0.45, 0.9), part(0.9, 1)]);
const from = (await learn(first, { ...kind, engine })).net;
const numbers = [...Array(from.layers[0].units).keys()];
const results = {};
for (let run = 0; run < RUNS; run++) {
  for (const [name, options] of Object.entries({ afresh: kind, from: { from } })) {
    const start = process.cpuUsage();
    const { net } = await learn(second, { ...options, engine });
    const { user, system } = process.cpuUsage(start);
    results[name] = { net, seconds: Math.min(results[name]?.seconds ?? Infinity, (user + system) / 1e6) };
  }
}
for (const [name, { net, seconds }] of Object.entries(results)) {
  const kept = numbers.filter((unit) => cosine(weightsOf(from, unit), weightsOf(net, unit)) >= SAME);
  results[name] = {
    "numbers that keep their meaning": `${kept.length} of ${numbers.length}`,
    units: net.layers.map(({ units }) => units).join(" + "),
    "CPU seconds": seconds.toFixed(2),
    "nats a sample": (await evaluate(net, unseen, { engine })).logLikelihood.toFixed(2),
  };
}
console.table(results);
