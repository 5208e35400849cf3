// Learns logistic layers on a table of your own, and judges them on rows that they have not seen.

import { Command } from "commander";
import { batches, evaluate, learn, readSamples, suggest } from "../dist/index.js";

const BASKETS = 1000;

const command = new Command("node bench/tables.js")
  .argument("<train>", "the samples to learn from")
  .argument("<test>", "the samples to judge by")
  .option("--layout <kind>", "what a line of text holds")
  .parse();
const [train, test] = await Promise.all(command.args.map((path) => readSamples(path, command.opts())));

const start = performance.now();
const { net, report } = await learn(train, { soft: true });
const seconds = (performance.now() - start) / 1000;
const { logLikelihood, independent } = await evaluate(net, test);

const times = [];
for await (const { rows, indptr, indices } of batches(test)) {
  for (let row = 0; row < rows && times.length < BASKETS; row++) {
    const basket = Array.from(
      indices.subarray(indptr[row], indptr[row + 1]),
      (node) => test.labels?.[node] ?? node,
    );
    const asked = performance.now();
    await suggest(net, basket);
    times.push(performance.now() - asked);
  }
}
times.sort((a, b) => a - b);

console.table({
  "nats a sample": logLikelihood.toFixed(2),
  "independent columns": independent.toFixed(2),
  units: net.layers.map(({ units }) => units).join(" + "),
  edges: net.layers.reduce((edges, layer) => edges + layer.indices.length, 0),
  seconds: seconds.toFixed(1),
  "peak MiB": Math.round(report.peakMemory / 2 ** 20),
  "one suggest, median ms": times[times.length >> 1].toFixed(2),
  "one suggest, 99% ms": times[Math.floor(0.99 * times.length)].toFixed(2),
});
