import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { generate, learn, sample, score, toSamples } from "../../src/index.js";
import { selectRows } from "../../src/matrix/weighted.js";
import { unitsOf } from "../learn/support.js";
import { layerFrom } from "../support/nets.js";
import { childrenOf, namesIn, rebuilt, rolesOf, tableOf } from "./support.js";

/** The net with only these of its top units. */
function part(net, start, end) {
  const top = net.layers.at(-1);
  const rows = selectRows(
    top,
    Int32Array.from({ length: end - start }, (_, i) => start + i),
  );
  return { ...net, layers: net.layers.with(-1, { ...top, ...rows, units: end - start, rates: undefined }) };
}

function byHand(units, rest) {
  return {
    layers: [layerFrom(8, units, rest)],
    topActive: null,
    labels: Object.values(rolesOf("ab")).flat(),
  };
}

test("a deep net keeps the units of each layer, and gains the new ones", async () => {
  const truth = await generate({
    widths: [64, 256, 1024],
    degree: [12, 16],
    active: 2,
    wiring: "regular",
    seed: 5,
  });
  const from = part(truth, 0, 56);
  const { net, report } = await learn(await sample(part(truth, 8, 64), { count: 2500 }), { from });
  expect(unitsOf(net.layers[0])).toEqual(unitsOf(truth.layers[0]));
  expect(net.layers[1].indices.subarray(0, from.layers[1].indices.length)).toEqual(from.layers[1].indices);
  expect(report.layers[1]).toMatchObject({ changed: [], unused: [...Array(8).keys()] });
  expect((await score(truth, net)).layers[1]).toMatchObject({ missingUnits: 0, spuriousUnits: 0 });
});

test.each([{ thresholds: [0, 1] }, { weights: "real" }, {}])(
  "edges that few samples don't witness stay as they were, with %j",
  async (kind) => {
    const from = await generate({ widths: [40, 200], degree: 24, active: 3, seed: 2, ...kind });
    const { net } = await learn(await sample(from, { count: 30 }), { from });
    const { indptr, indices, weights, thresholds } = from.layers[0];
    expect(net.layers[0]).toMatchObject({ indptr, indices, weights, ...(thresholds && { thresholds }) });
  },
);

test("a unit's number does not pass to another cause that overlaps it", async () => {
  const from = byHand([[0, 1, 2]], { names: ["small"] });
  const large = ["a0", "a1", "b0", "b1", "b2", "b3"];
  const { net, report } = await learn(await tableOf({ large }, 300, { labels: from.labels }), {
    force: true,
    from,
  });
  expect(childrenOf(net)).toEqual([["a0", "a1", "a2"], large]);
  expect(report.layers[0]).toMatchObject({ added: [1], changed: [], unused: [0] });
});

test("an exact net that gains units still reproduces the earlier samples", async () => {
  const noisy = (seed) => tableOf(rolesOf("abcd"), 60, { seed, chances: [0.9, 0.02] });
  const [first, second] = [await noisy(1), await noisy(2)];
  const from = (await learn(first, { exact: true, weights: "ones" })).net;
  const { net } = await learn(second, { from });
  for (const samples of [first, second]) expect(await rebuilt(net, samples)).toEqual(await namesIn(samples));
});

test("samples that leave units unused do not raise their verdict", async () => {
  const samples = await tableOf(rolesOf("abcdef"), 400);
  const { net } = await learn(samples);
  const layers = net.report.layers.map((layer) => ({ ...layer, verdict: "rough" }));
  const from = { ...net, report: { ...net.report, layers } };
  const fewer = await tableOf(rolesOf("abc"), 400, { labels: net.labels });
  expect((await learn(fewer, { from })).report.verdict).toBe("rough");
  expect((await learn(samples, { from })).report.verdict).toBe("recovered");
});

test("a checkpoint gives the same net, and is for one earlier net", async () => {
  const checkpoint = mkdtempSync(join(tmpdir(), "cofire-from-"));
  onTestFinished(() => rmSync(checkpoint, { recursive: true }));
  const samples = await tableOf(rolesOf("abc"), 200);
  const options = { from: byHand([[0, 1, 2, 3]]), checkpoint };
  expect((await learn(samples, options)).net).toEqual((await learn(samples, options)).net);
  await expect(learn(samples, { from: byHand([[4, 5]]), checkpoint, force: true })).rejects.toThrow(
    /a run with from/,
  );
});

test.each([
  [{ from: "old.npz" }, /from must be a net/],
  [{ from: byHand([[0, 1]], { activation: "linear" }) }, /has a linear layer/],
  [{ from: byHand([[0, 1]], { thresholds: new Float32Array(8).fill(0.5) }) }, /whole numbers/],
  [{ from: byHand([[0, 1]]), soft: true }, /soft does not go .* threshold layers/],
  [{ from: byHand([[0, ~1]]), weights: "ones" }, /other weights than \+1/],
  [{ from: byHand([[0, 1]]) }, /has 2 columns, but the model has 8/],
])("refuses what can't go on: %#", async (options, message) => {
  await expect(learn(await toSamples([[0, 1]]), options)).rejects.toThrow(message);
});
