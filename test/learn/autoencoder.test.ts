import { describe, expect, test } from "vitest";
import { decode, encode, generate, sample } from "../../src/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";
import { relearn } from "./support.js";

async function shareEqual(a, b) {
  const [left, right] = [await rowsOf(a), await rowsOf(b)];
  return (
    left.filter((row, i) => row.every((value, j) => Math.abs(value - right[i][j]) < 1e-4)).length /
    left.length
  );
}

describe("encoding", () => {
  test.each(["signs", "real", "ones"])(
    "finds the true codes of a net of %s, at each layer",
    async (weights) => {
      const net = await generate({
        widths: [64, 512, 2048],
        degree: [16, 32],
        active: 2,
        weights,
        wiring: "regular",
      });
      const samples = await sample(net, { count: 300 });
      for (const layer of [0, 1]) {
        const truth = await sample(net, { count: 300, layer });
        expect(await shareEqual(await encode(net, samples, { layer }), truth)).toBeGreaterThan(0.98);
      }
    },
  );

  test.each([
    ["threshold", { flip: 0.03 }],
    ["threshold", { drop: 0.4 }],
    ["linear", { noise: 0.5 }],
  ])(
    "and decoding cleans a %s layer's samples of %j, with the true net or a learned one",
    async (observed, noise) => {
      const shape = { widths: [128, 512], degree: 40, active: 3, wiring: "regular", observed };
      const { truth, net } = await relearn(shape, { count: 20_000 });
      const clean = await sample(truth, { count: 300, seed: 9 });
      const noisy = await sample(truth, { count: 300, seed: 9, ...noise });
      expect(await shareEqual(noisy, clean)).toBe(0);
      for (const model of [truth, net]) {
        expect(await shareEqual(await decode(model, await encode(model, noisy)), clean)).toBeGreaterThan(
          0.97,
        );
      }
    },
  );
});

describe("columns", () => {
  const net = {
    topActive: null,
    labels: ["tea", "milk", "jam", "bread"],
    layers: [
      {
        activation: "threshold",
        units: 2,
        nodes: 4,
        indptr: Int32Array.of(0, 2, 4),
        indices: Int32Array.of(0, 1, 2, 3),
        weights: Float32Array.of(1, 1, 1, 1),
      },
    ],
  };

  test("go by name, with a warning for the unknown ones", async () => {
    const warnings = [];
    const samples = samplesOf(
      [
        [1, 1, 0, 1, 0],
        [0, 0, 1, 1, 1],
      ],
      { labels: ["bread", "jam", "milk", "soap", "tea"] },
    );
    const codes = await encode(net, samples, { onWarning: (message) => warnings.push(message) });
    expect(await rowsOf(codes)).toEqual([
      [0, 1],
      [1, 0],
    ]);
    expect(warnings).toEqual([expect.stringContaining('never seen: "soap"')]);
  });

  test("go by position where they have no names", async () => {
    expect(await rowsOf(await encode(net, samplesOf([[1, 1, 0, 0]])))).toEqual([[1, 0]]);
    await expect(encode(net, samplesOf([[1, 1, 0]]))).rejects.toThrow("has 3 columns, but the model has 4");
  });

  test("of real values don't fit a 0/1 layer", async () => {
    await expect(encode(net, samplesOf([[1, 2, 0, 0]]))).rejects.toThrow("values other than 0 and 1");
  });
});
