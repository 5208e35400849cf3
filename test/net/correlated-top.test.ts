import { expect, test } from "vitest";
import { generate, loadNet, saveNet, simulate } from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";
import { mean, sum } from "./support.js";

const shape = { widths: [10, 20], degree: 4, active: 2 };

test("a top unit brings on the next, and all still fire equally often", async () => {
  const net = await generate({ ...shape, correlation: 0.5 });
  const codes = await rowsOf(simulate(net, { count: 20_000, layer: 0 }));
  expect(new Set(codes.map(sum))).toEqual(new Set([2]));
  const together = (a, b) => mean(codes.map((code) => code[a] * code[b % 10]));
  for (let unit = 0; unit < 10; unit++) {
    expect(Math.abs(together(unit, unit) - 0.2)).toBeLessThan(0.01);
    expect(together(unit, unit + 1)).toBeCloseTo(0.5 / 10 + 0.5 / 45, 2);
    expect(together(unit, unit + 2)).toBeCloseTo(0.5 / 45, 2);
  }
});

test("a file of format 3 that NumPy wrote opens whole, and is saved as format 3", async () => {
  const net = await loadNet(new URL("../fixtures/format-3.npz", import.meta.url));
  expect(net).toMatchObject({ topActive: 2, topCorrelation: 0.25 });
  expect([...net.layers[0].weights]).toEqual([1, -1, 1, 1, 1]);
  const bytes = await saveNet(net);
  expect(Buffer.from(bytes).toString()).toContain('"format":3');
  expect(await loadNet(bytes)).toEqual(net);
});

test.each([{ correlation: 2 }, { correlation: 0.5, top: "independent" }, { correlation: 0.5, active: 1 }])(
  "generate refuses %j",
  async (options) => {
    await expect(generate({ ...shape, ...options })).rejects.toThrow(/^correlation must be/);
  },
);
