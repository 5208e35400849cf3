import { describe, expect, test } from "vitest";
import { decode, encode, generate, sample } from "../../src/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

describe.each([
  ["plain", { widths: [384, 384], degree: 24, active: 32 }],
  ["raised", { widths: [192, 384], degree: 32, active: 16, thresholds: [0, 1, 2] }],
])("a crowded layer, %s", (_, shape) => {
  const planted = async () => {
    const net = await generate({ ...shape, top: "independent", seed: 1 });
    return { net, samples: await sample(net, { count: 200, seed: 2 }) };
  };

  test("is encoded so that nearly every sample is rebuilt", async () => {
    const { net, samples } = await planted();
    const [rows, rebuilt] = [
      await rowsOf(samples),
      await rowsOf(await decode(net, await encode(net, samples))),
    ];
    expect(rows.filter((row, i) => `${row}` === `${rebuilt[i]}`).length).toBeGreaterThan(180);
  });

  test("gives a sample one code, wherever it stands", async () => {
    const { net, samples } = await planted();
    const noisy = (await rowsOf(samples)).map((row, i) => row.map((bit, node) => ((node + i) % 5 ? bit : 0)));
    const codesOf = async (rows) => rowsOf(await encode(net, samplesOf(rows)));
    const codes = await codesOf(noisy);
    expect((await codesOf(noisy.toReversed())).toReversed()).toEqual(codes);
    expect(await codesOf([noisy[77]])).toEqual([codes[77]]);
  });
});
