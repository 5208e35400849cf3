import { expect, test } from "vitest";
import { audit, evaluate, generate, learn, sample, suggest } from "../../src/index.js";
import { allRows, layerOf } from "../soft/support.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

const MATRIX = [
  [1, 1, 1, 1, 0, 0, 0, 0, 0],
  [0, 0, 0, -1, 1, 1, 1, 1, 0],
];
const ERRORS = { idle: 0.01, cancelled: 0.02, driven: 0.05 };
const RATES = [0.3, 0.2];

function netOf(thresholds) {
  const noise = Float32Array.from(thresholds.flatMap(() => Object.values(ERRORS)));
  return {
    layers: [
      layerOf(MATRIX, thresholds, { activation: "threshold", noise, rates: Float32Array.from(RATES) }),
    ],
    topActive: null,
  };
}

/** The chance of the row with each code. */
function terms(row, thresholds) {
  return allRows(2).map((code) => {
    const prior = code.reduce((chance, on, unit) => chance * (on ? RATES[unit] : 1 - RATES[unit]), 1);
    return row.reduce((chance, bit, node) => {
      const weights = code.map((on, unit) => on * MATRIX[unit][node]);
      const resting = weights.includes(1) || thresholds[node] < 0 ? ERRORS.cancelled : ERRORS.idle;
      const on = weights[0] + weights[1] > thresholds[node] ? 1 - ERRORS.driven : resting;
      return chance * (bit ? on : 1 - on);
    }, prior);
  });
}

const ROWS = [
  [0, 0, 0, 0, 0, 0, 0, 0, 0],
  [1, 1, 1, 1, 0, 0, 0, 0, 1],
  [1, 1, 1, 0, 1, 1, 1, 1, 0],
  [0, 0, 0, 0, 1, 1, 0, 1, 0],
];

test.each([[[0, 0, 0, 0, 0, 0, 0, 0, 0]], [[1, 0, 0, 0, 0, 0, 0, 0, -1]]])(
  "under the thresholds %j, a row's figure is the largest term of its exact sum",
  async (thresholds) => {
    const { perSample, bound } = await evaluate(netOf(thresholds), samplesOf(ROWS));
    expect(bound).toBe(true);
    for (const [i, row] of ROWS.entries())
      expect(perSample[i]).toBeCloseTo(Math.log(Math.max(...terms(row, thresholds))), 4);
  },
);

test("a child that a unit lacks is suggested with nearly its exact chance, even from half of the unit", async () => {
  const thresholds = new Array(9).fill(0);
  const chance = (row) => terms(row, thresholds).reduce((sum, term) => sum + term);
  for (const row of [ROWS[3], [0, 0, 0, 0, 1, 1, 0, 0, 0]]) {
    const [{ node, probability }] = (await suggest(netOf(thresholds), samplesOf([row]))).cells;
    expect(node).toBe(6);
    expect(probability).toBeCloseTo(chance(row.with(6, 1)) / (chance(row) + chance(row.with(6, 1))), 2);
  }
});

test("on a learned deep net, audit finds the ones that were slipped in, and suggest those taken out", async () => {
  const truth = await generate({ widths: [64, 256, 2048], degree: [8, 24], active: 2, wiring: "regular" });
  const { net } = await learn(await sample(truth, { count: 5000 }));
  const rows = await rowsOf(await sample(truth, { count: 40, seed: 5 }));
  const slipped = rows.map((row) => row.lastIndexOf(0));
  const { cells } = await audit(net, samplesOf(rows.map((row, i) => row.with(slipped[i], 1))), { top: 40 });
  expect(cells.filter(({ sample, node }) => slipped[sample] === node).length).toBeGreaterThanOrEqual(38);
  const hidden = rows.map((row) => row.indexOf(1));
  const suggested = await suggest(net, samplesOf(rows.map((row, i) => row.with(hidden[i], 0))), { top: 1 });
  expect(suggested.cells.filter(({ sample, node }) => hidden[sample] === node).length).toBeGreaterThanOrEqual(
    36,
  );
  const { logLikelihood, independent } = await evaluate(net, samplesOf(rows));
  expect(logLikelihood).toBeGreaterThan(independent / 4);
});

test.each([evaluate, suggest, audit])(
  "a linear net and real values are refused with the reason",
  async (ask) => {
    const linear = await generate({ widths: [4, 9], degree: 3, active: 1, observed: "linear" });
    await expect(ask(linear, samplesOf(ROWS))).rejects.toThrow("is linear");
    await expect(ask(netOf(ROWS[0]), samplesOf([ROWS[0].with(0, 2)]))).rejects.toThrow("--binarize");
  },
);

test("a unit with one child makes that child as likely as itself, on or off", async () => {
  const rates = Float32Array.of(0.1, 0.4);
  const layer = layerOf(
    [
      [1, 0, 0],
      [0, 1, 0],
    ],
    [0, 0, 0],
    { activation: "threshold", exact: true, rates },
  );
  const net = { layers: [layer], topActive: null };
  const likeliest = { node: 1, probability: expect.closeTo(0.4, 2) };
  expect((await suggest(net, [], { top: 1 })).cells).toMatchObject([likeliest]);
  expect((await audit(net, [1])).cells).toMatchObject([likeliest]);
});
