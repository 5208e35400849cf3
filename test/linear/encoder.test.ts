import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { batches, sample } from "../../src/index.js";
import { toDense, toSparse } from "../../src/matrix/batch.js";
import { linearEncoder } from "../../src/net/encode/linear.js";
import { plant } from "./planted.js";

async function listed(samples, toLists) {
  const rows = [];
  for await (const batch of batches(samples)) {
    const { indptr, indices } = toLists(batch);
    for (let row = 0; row < batch.rows; row++) rows.push([...indices.subarray(indptr[row], indptr[row + 1])]);
  }
  return rows;
}

describe("the linear encoder", () => {
  test.each([
    ["one sample", { count: 1 }],
    ["just under a tile", { count: 15, widths: [127, 255] }],
    ["just over a tile", { count: 17, widths: [129, 257] }],
    ["real weights", { count: 300, weights: "real" }],
    ["weights of 1", { count: 300, weights: "ones" }],
    ["crowded samples", { count: 300, widths: [512, 512], degree: 32, active: 40 }],
    ["noisy samples", { count: 300, noise: 0.35, wiring: "regular" }],
  ])("gives the true codes of %s, dense or sparse", async (_, shape) => {
    const { net, truth, samples } = await plant(shape);
    const codes = await listed(await sample(net, { count: shape.count, seed: 2, layer: 0 }), toSparse);
    const encode = linearEncoder(new ThreadContext([]), truth);
    expect(await listed(samples, (batch) => encode(toDense(batch)))).toEqual(codes);
    expect(await listed(samples, (batch) => encode(toSparse(batch)))).toEqual(codes);
  });

  test("ignores the nodes that have no parent", () => {
    const edges = { indptr: Int32Array.of(0, 2, 4), indices: Int32Array.of(1, 3, 3, 5) };
    const layer = {
      activation: "linear",
      units: 2,
      nodes: 7,
      ...edges,
      weights: Float32Array.of(1, -1, 2, 1),
    };
    const values = Float32Array.of(9, 0, 0, 2, 0, 1, 0, 0, 1, -9, 1, 0, 1, 9, 0, 0, 0, 0, 9, 0, 0);
    const batch = { layout: "dense", rows: 3, columns: 7, values };
    const encode = linearEncoder(new ThreadContext([]), layer);
    for (const each of [batch, toSparse(batch)])
      expect(encode(each)).toEqual({ indptr: Int32Array.of(0, 1, 3, 3), indices: Int32Array.of(1, 0, 1) });
  });

  test("gives blank rows the code that they have as dense ones, though it is not empty", () => {
    // Unit 0 is always on, and unit 1 undoes it.
    const layer = {
      activation: "linear",
      units: 2,
      nodes: 2,
      indptr: Int32Array.of(0, 2, 4),
      indices: Int32Array.of(0, 1, 0, 1),
      weights: Float32Array.of(2, 3, -2, -3),
      rates: Float32Array.of(1, 0.5),
    };
    const isFilled = Array.from({ length: 100 }, (_, row) => row % 7 === 3);
    const values = Float32Array.from(isFilled.flatMap((filled) => (filled ? [2, 3] : [0, 0])));
    const batch = { layout: "dense", rows: 100, columns: 2, values };
    const encode = linearEncoder(new ThreadContext([]), layer);
    for (const each of [batch, toSparse(batch)])
      expect([...encode(each).indices]).toEqual(isFilled.flatMap((filled) => (filled ? [0] : [0, 1])));
  });

  test("weighs a doubtful unit by its rate, and never overrules an exact fit", () => {
    const edges = {
      indptr: Int32Array.of(0, 2),
      indices: Int32Array.of(0, 1),
      weights: Float32Array.of(1, -1),
    };
    const batch = { layout: "dense", rows: 2, columns: 2, values: Float32Array.of(0.7, -0.7, 1, -1) };
    const codesAt = (rate) => {
      const layer = { activation: "linear", units: 1, nodes: 2, ...edges, rates: Float32Array.of(rate) };
      return [...linearEncoder(new ThreadContext([]), layer)(batch).indptr];
    };
    expect(codesAt(0.5)).toEqual([0, 1, 2]);
    expect(codesAt(0.001)).toEqual([0, 0, 1]);
  });
});
