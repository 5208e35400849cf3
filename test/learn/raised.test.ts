import { expect, test } from "vitest";
import { learn, saveNet } from "../../src/index.js";
import { engineOf } from "../support/engines.js";
import { relearn } from "./support.js";

test("thresholds that vary by node are learned with the units, the same on any number of threads", async () => {
  const shape = { widths: [96, 192], degree: 28, active: 6, thresholds: [0, 0, 1, 2] };
  const { net, report, result, samples } = await relearn(shape, { count: 15_000 });
  expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0 });
  expect(result.layers[0].wrongThresholds).toBeLessThanOrEqual(4);
  expect(result.agreement).toBeGreaterThan(0.95);
  expect(report.verdict).toBe("recovered");
  const engine = engineOf(3);
  const again = await learn(samples, { engine }).finally(() => engine.close());
  expect(Buffer.compare(await saveNet(again.net), await saveNet(net))).toBe(0);
});

test("a net without thresholds gets none, even under noise", async () => {
  const { net } = await relearn({ widths: [96, 192], degree: 28, active: 6 }, { count: 6000, drop: 0.2 });
  expect(net.layers[0].thresholds).toBeUndefined();
});

test("the rare units that thresholds make in a deep net are found, and so are their parents", async () => {
  const shape = { seed: 1, widths: [192, 256, 768], degree: [12, 32], active: 3, thresholds: [0, 0, 1] };
  const { report, result } = await relearn(shape, { seed: 1, count: 6000, drop: 0.1 });
  const [bottom, top] = result.layers;
  expect(bottom.missingUnits).toBeLessThan(32);
  expect(top.missingUnits).toBeLessThan(12);
  expect(top.exactPositive).toBeGreaterThan(0.55);
  expect(report.verdict).toBe("partial");
});

test("thresholds are found where parents seldom meet and noise costs far more than they save", async () => {
  const shape = { widths: [128, 512], degree: 24, active: 2, thresholds: [0, 0, 1] };
  const { result } = await relearn(shape, { count: 20_000, drop: 0.1 });
  expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0 });
  expect(result.agreement).toBeGreaterThan(0.95);
});

test("thresholds in a dense layer are not taken for real weights", async () => {
  const shape = { widths: [96, 384], degree: 24, active: 8, weights: "ones", thresholds: [0, 0, 1] };
  const { result } = await relearn(shape, { count: 6000 });
  expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0, wrongThresholds: 0 });
  expect(result.agreement).toBe(1);
});
