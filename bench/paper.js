// node bench/paper.js [FILTER]: the table of docs/paper.md, which sets the printed method beside the default learner.
import { generate, learn, sample, score } from "../dist/index.js";
import { checkConditions, learnLayerwise } from "../dist/paper/index.js";

const regular = { wiring: "regular" };
const linear = { wiring: "regular", observed: "linear" };

/** `count` and `drop` are for the samples, `order` for the printed method, and the rest for `generate`. */
const NETS = {
  "regular, from pairs": { ...regular, widths: [128, 2048], degree: 32, active: 3, count: 40_000, order: 2 },
  regular: { ...regular, widths: [256, 512], degree: 32, active: 2, count: 100_000 },
  "regular, real weights": {
    ...regular,
    widths: [64, 512],
    degree: 32,
    active: 2,
    count: 30_000,
    weights: "real",
  },
  "regular, linear": { ...linear, widths: [64, 1024], degree: 16, active: 4, count: 5000 },
  "regular, linear, real weights": {
    ...linear,
    widths: [40, 320],
    degree: 40,
    active: 2,
    count: 7000,
    weights: "real",
  },
  "regular, two layers": { ...regular, widths: [2048, 512, 16_384], degree: 24, active: 2, count: 100_000 },
  "regular, threshold over linear": {
    ...linear,
    widths: [1536, 192, 768],
    degree: 12,
    active: 1,
    count: 150_000,
  },
  "random wiring": { widths: [256, 512], degree: 32, active: 2, count: 100_000 },
  "regular, many units on": { ...regular, widths: [256, 512], degree: 32, active: 8, count: 100_000 },
  "regular, 15% of bits dropped": {
    ...regular,
    widths: [256, 512],
    degree: 32,
    active: 2,
    count: 100_000,
    drop: 0.15,
  },
  "random wiring, wide": { widths: [1024, 1024], degree: 32, active: 4, count: 100_000 },
};

const percent = (share) => `${Math.floor(1000 * share) / 10}%`;
const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

async function accuracy(truth, { net }) {
  const { layers, agreement } = await score(truth, net);
  const units = layers.slice(0, truth.layers.length).map(({ exactPositive }) => percent(exactPositive));
  return [units.reverse().join(", "), percent(agreement)];
}

const HEADINGS = ["Net", "Widths", "Degree", "Active", "Samples", "`check` says"];
const FIGURES = ["Printed: units", "Printed: outputs", "Default: units", "Default: outputs"];
printRow([...HEADINGS, ...FIGURES]);
printRow([...HEADINGS, ...FIGURES].map(() => "---"));
for (const [name, model] of Object.entries(NETS).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const { count, drop, order = 3, ...shape } = model;
  const { widths, degree, active, weights } = shape;
  const truth = await generate({ ...shape, seed: 1 });
  const samples = await sample(truth, { count, drop, seed: 2 });
  // The verdict is about the net, and knows nothing of noise in its samples.
  const works = drop ? undefined : (await checkConditions(truth)).verdict.orders?.includes(order);
  printRow([
    ...[name, widths.join(", "), degree, active, count.toLocaleString("en")],
    works === undefined ? "" : works ? "works" : "fails",
    ...(await accuracy(truth, await learnLayerwise(samples, { widths, degree, active, weights, order }))),
    ...(await accuracy(truth, await learn(samples))),
  ]);
}
