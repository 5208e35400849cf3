import { expect, test } from "vitest";
import { decode, generate } from "../../src/index.js";
import { findGadget, measureDisagreement, twinWeights } from "../../src/paper/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

test.each([3, 5, 9, 15])("twin weights for %i parents differ only when all are on (Lemma 27)", (parents) => {
  const fires = (weights, input) =>
    weights.reduce((sum, weight, i) => sum + weight * ((input >> i) & 1), 0) > 0;
  const [first, second] = twinWeights(parents);
  const inputs = Array.from({ length: 2 ** parents }, (_, input) => input);
  expect(inputs.filter((input) => fires(first, input) !== fires(second, input))).toEqual([2 ** parents - 1]);
});

test("twin weights need an odd number of parents", () => {
  expect(() => twinWeights(4)).toThrow("parents must be odd, got 4");
});

test.each(["signs", "real"])(
  "no threshold computes the gadget of a net of %s (Lemma 28)",
  async (weights) => {
    const net = await generate({ widths: [64, 64, 64], degree: 6, active: 2, weights });
    const { node, off, on } = await findGadget(net);
    const inputs = [...off, ...on];
    const codes = inputs.map((input) => Array.from({ length: 64 }, (_, unit) => +input.includes(unit)));
    expect((await rowsOf(await decode(net, samplesOf(codes)))).map((row) => row[node])).toEqual([0, 0, 1, 1]);
    expect(off.flat().sort()).toEqual(on.flat().sort());

    // Every threshold function of four inputs has whole weights of at most 3 in size.
    const units = off.flat();
    const separates = (digits) => {
      const weightOf = (unit) => (Math.floor(digits / 7 ** units.indexOf(unit)) % 7) - 3;
      const sums = inputs.map(([a, b]) => weightOf(a) + weightOf(b));
      return Math.max(sums[0], sums[1]) < Math.min(sums[2], sums[3]);
    };
    expect(Array.from({ length: 7 ** 4 }, (_, digits) => digits).filter(separates)).toEqual([]);
  },
);

test("a net without negative edges has no gadget, and one layer is refused", async () => {
  const model = { degree: 4, active: 1, weights: "ones" };
  expect(await findGadget(await generate({ ...model, widths: [16, 16, 16] }))).toBeNull();
  await expect(findGadget(await generate({ ...model, widths: [16, 16] }))).rejects.toThrow(
    "exactly two layers",
  );
});

test("a net that is one gadget makes any layer err on one of its six inputs (Lemma 28)", async () => {
  const layer = (units, nodes, indptr, indices, weights) => ({
    activation: "threshold",
    units,
    nodes,
    indptr: Int32Array.from(indptr),
    indices: Int32Array.from(indices),
    weights: Float32Array.from(weights),
  });
  const layers = [
    layer(2, 1, [0, 1, 2], [0, 0], [1, 1]),
    layer(4, 2, [0, 1, 2, 3, 4], [0, 0, 1, 1], [1, -1, 1, -1]),
  ];
  const { floor, measured } = await measureDisagreement({ layers, topActive: 2 }, { count: 2000 });
  expect(floor).toBeCloseTo(1 / 6, 10);
  expect(measured).toBeCloseTo(1 / 6, 1);
  // With six more units that reach nothing, each of the four inputs has six of the 120 triples.
  const idle = { ...layers[1], units: 10, indptr: Int32Array.of(0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4) };
  const wider = await measureDisagreement({ layers: [layers[0], idle], topActive: 3 }, { count: 128 });
  expect(wider.floor).toBeCloseTo(6 / 120, 10);
});

test("on a random net, the fitted layer errs at least as often as any must", async () => {
  const net = await generate({ widths: [24, 24, 24], degree: 5, active: 2 });
  const { floor, measured, densitySquared } = await measureDisagreement(net, { count: 2000 });
  expect(floor).toBeGreaterThan(densitySquared / 2);
  expect(measured).toBeGreaterThan(floor);
});
