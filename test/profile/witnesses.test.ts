import fc from "fast-check";
import { expect, test } from "vitest";
import { batches, createEngine, generate, simulate } from "../../src/index.js";
import { rowOf } from "../../src/matrix/lists.js";
import { decisiveEdges } from "../../src/net/score/decisive.js";
import { EXCUSED, findWitnesses } from "../../src/net/score/witnesses.js";
import { findFloor } from "../../src/profile/trial/floor.js";
import { judge, keepEdges } from "../../src/profile/trial/judge.js";

const engine = createEngine({ threads: 1 });

const unitOf = (layer, edge) => layer.indptr.findLastIndex((start) => start <= edge);

/** Whether the edge's node changes, for this code, when the edge is taken out. */
function decides(layer, edge, code) {
  const isOn = (without) => {
    let sum = 0;
    for (const unit of code) {
      for (let e = layer.indptr[unit]; e < layer.indptr[unit + 1]; e++) {
        if (e !== without && layer.indices[e] === layer.indices[edge]) sum += layer.weights[e];
      }
    }
    return sum > (layer.thresholds?.[layer.indices[edge]] ?? 0);
  };
  return isOn(-1) !== isOn(edge);
}

async function codesOf(net, options) {
  const codes = [];
  for await (const batch of batches(simulate(net, options))) {
    for (let row = 0; row < batch.rows; row++) codes.push([...rowOf(batch, row)]);
  }
  return codes;
}

async function targetOf(model, success, maxSamples = 20_000) {
  const truth = await generate(model);
  const witnesses = await findWitnesses(truth, { seed: 1, success, maxSamples }, engine);
  return { truth, witnesses, success, seed: 1, engine };
}

test("an edge is decisive exactly if trying every code finds one in which it decides", async () => {
  const units = [0, 1, 2, 3, 4, 5, 6];
  const all = Array.from({ length: 128 }, (_, bits) => units.filter((unit) => (bits >> unit) & 1));
  const model = fc.record({
    weights: fc.constantFrom("signs", "real", "ones"),
    active: fc.integer({ min: 1, max: 7 }),
    degree: fc.integer({ min: 1, max: 5 }),
    thresholds: fc.constantFrom([0], [0, 1, 2], [-1, 0.5]),
    seed: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(model, async (options) => {
      const [layer] = (await generate({ widths: [7, 5], ...options })).layers;
      for (const active of [options.active, null]) {
        const codes = all.filter((code) => active === null || code.length === active);
        const expected = [...layer.weights.keys()].map(
          (edge) => +codes.some((code) => decides(layer, edge, code)),
        );
        expect([...decisiveEdges(layer, active)]).toEqual(expected);
      }
    }),
  );
});

test.each([
  ["one layer", { widths: [20, 30], degree: 10, active: 3 }],
  ["real weights", { widths: [12, 30], degree: 10, active: 3, weights: "real" }],
  ["thresholds", { widths: [20, 30], degree: 10, active: 5, thresholds: [0, 1] }],
  ["an independent top", { widths: [20, 30], degree: 10, active: 3, top: "independent" }],
  ["two layers", { widths: [12, 20, 30], degree: [8, 10], active: 2 }],
])("%s: each edge's witness is the first sample that would differ without it", async (_, model) => {
  const target = await targetOf(model, "edges", 5000);
  const firsts = [];
  for (const [index, layer] of target.truth.layers.entries()) {
    const codes = await codesOf(target.truth, { count: 5000, layer: index });
    for (const [edge, first] of target.witnesses[index].entries()) {
      if (first === EXCUSED) continue;
      expect(first).toBe(1 + codes.findIndex((code) => decides(layer, edge, code)));
      firsts.push(first);
    }
  }
  expect(firsts.length).toBeGreaterThan(60);
  expect(await findFloor(target, 5000)).toBe(Math.max(...firsts));
});

test("a unit with one positive child is excused", async () => {
  const { truth, witnesses } = await targetOf({ widths: [40, 40], degree: 3, active: 2 }, "edges");
  const [layer] = truth.layers;
  const positives = (unit) =>
    layer.weights.slice(layer.indptr[unit], layer.indptr[unit + 1]).filter((w) => w > 0);
  const edges = [...layer.weights.keys()].filter((edge) => layer.weights[edge] > 0);
  const lone = edges.filter((edge) => positives(unitOf(layer, edge)).length < 2);
  expect(lone.length).toBeGreaterThan(0);
  expect(edges.filter((edge) => witnesses[0][edge] === EXCUSED)).toEqual(lone);
});

const MODEL = { widths: [32, 128], degree: 16, active: 3, wiring: "regular" };

test("the floor is unknown where the samples run out first", async () => {
  expect(await findFloor(await targetOf(MODEL, "edges", 50), 50)).toBeNull();
});

test("easier kinds of success have lower floors", async () => {
  const floors = [];
  for (const success of ["positive", { agreement: 0.9 }, "edges"]) {
    floors.push(await findFloor(await targetOf(MODEL, success), 20_000));
  }
  expect(floors[0]).toBeLessThan(floors[1]);
  expect(floors[1]).toBeLessThan(floors[2]);
});

test("a net is judged by the edges that count", async () => {
  const [edges, positive] = [await targetOf(MODEL, "edges"), await targetOf(MODEL, "positive")];
  const [layer] = edges.truth.layers;
  const [firsts] = edges.witnesses;
  const netOf = (changed) => ({ layers: [changed], topActive: 3 });
  const negative = firsts.findIndex((first, edge) => first !== EXCUSED && layer.weights[edge] < 0);

  expect(firsts).toContain(EXCUSED);
  const lean = netOf(keepEdges(layer, (edge) => firsts[edge] !== EXCUSED));
  expect(await judge(lean, edges)).toEqual({ success: true, missingEdges: 0, falseEdges: 0, agreement: 1 });

  const short = netOf(keepEdges(layer, (edge) => edge !== negative));
  expect(await judge(short, edges)).toMatchObject({ success: false, missingEdges: 1, falseEdges: 0 });
  expect(await judge(short, positive)).toMatchObject({ success: true });
  expect(await judge(short, { ...edges, success: { agreement: 0.9 } })).toMatchObject({ success: true });

  const flipped = netOf({ ...layer, weights: layer.weights.with(negative, 1) });
  expect(await judge(flipped, edges)).toMatchObject({ missingEdges: 1, falseEdges: 1 });
  expect(await judge(flipped, positive)).toMatchObject({ success: false, missingEdges: 0, falseEdges: 1 });

  const [extra] = (await generate({ widths: [4, 32], degree: 4, active: 1, wiring: "regular" })).layers;
  const deeper = { layers: [layer, extra], topActive: 1 };
  expect(await judge(deeper, edges)).toEqual({
    success: false,
    missingEdges: 0,
    falseEdges: 16,
    agreement: 0,
  });
});

test("a wrong threshold is an error, in the layer that has it", async () => {
  const target = await targetOf(
    { widths: [12, 20, 30], degree: [8, 10], active: 2, thresholds: [0, 1] },
    "edges",
    5000,
  );
  const [bottom, top] = target.truth.layers;
  const right = { missingEdges: 0, falseEdges: 0 };
  expect(await judge(target.truth, target)).toMatchObject({ success: true, layers: [right, right] });

  const node = top.indices[target.witnesses[1].findIndex((first) => first !== EXCUSED)];
  const thresholds = top.thresholds.with(node, 1 - top.thresholds[node]);
  const verdict = await judge({ ...target.truth, layers: [bottom, { ...top, thresholds }] }, target);
  expect([verdict.success, verdict.layers]).toEqual([false, [right, { ...right, wrongThresholds: 1 }]]);
});
