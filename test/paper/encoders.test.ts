import { expect, test } from "vitest";
import { sample } from "../../src/index.js";
import { linearAutoencoder, partialEncoder, thresholdAutoencoder } from "../../src/paper/index.js";
import { rowsOf } from "../support/matrices.js";
import { plant } from "./planted.js";

const count = 200;
const text = async (samples) => (await rowsOf(samples)).map((row) => row.join(""));

test.each(["signs", "real"])(
  "PartialEncoder finds every code from E⁺ alone (Lemma 8), for %s",
  async (weights) => {
    const { layer, samples, codes } = await plant({
      widths: [128, 2048],
      degree: 32,
      active: 3,
      weights,
      count,
    });
    expect(await text(await partialEncoder(layer, samples))).toEqual(await text(codes));
  },
);

test.each([
  ["signs", 32, 0.01],
  ["signs", 128, 0.1],
  ["real", 512, 0.01],
])("a threshold layer of %s and degree %i undoes flips of %f (Lemma 3)", async (weights, degree, flip) => {
  const widths = [32, 40 * degree];
  const { net, layer, samples, codes } = await plant({ widths, degree, active: 2, weights, count: 50 });
  const { encode, decode } = thresholdAutoencoder(layer);
  const found = await encode(await sample(net, { count: 50, flip }));
  expect(await text(found)).toEqual(await text(codes));
  expect(await text(await decode(found))).toEqual(await text(samples));
});

test.each(["signs", "real"])("a linear layer of %s undoes Gaussian noise (Theorem 23)", async (weights) => {
  const model = { widths: [64, 1024], degree: 64, active: 3, weights, observed: "linear", count };
  const { net, layer, samples, codes } = await plant(model);
  const { encode, decode } = linearAutoencoder(layer);
  // The theorem allows a variance that is small against d′/log²n.
  const found = await encode(await sample(net, { count, noise: Math.sqrt(64 / Math.log(1024) ** 2) / 4 }));
  expect(await text(found)).toEqual(await text(codes));
  expect(await text(await decode(found))).toEqual(await text(samples));
});

test("the printed bias of the linear encoder is too low at this size", async () => {
  const model = { widths: [64, 1024], degree: 16, active: 4, observed: "linear", count };
  const { layer, samples, codes } = await plant(model);
  const truth = await text(codes);
  const wrong = async (threshold) =>
    (await text(await linearAutoencoder(layer, { threshold }).encode(samples))).filter(
      (row, i) => row !== truth[i],
    );
  expect((await wrong(0.1 * 16)).length).toBeGreaterThan(0.9 * count);
  expect(await wrong(0.5 * 16)).toEqual([]);
});

test("samples of another width are refused", async () => {
  const { layer, codes } = await plant({ widths: [8, 64], degree: 8, active: 1, count });
  await expect(partialEncoder(layer, codes)).rejects.toThrow(
    "codes: has 8 columns, but the layer has 64 nodes",
  );
});
