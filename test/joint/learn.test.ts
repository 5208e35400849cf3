import { expect, test } from "vitest";
import { learn, saveNet } from "../../src/index.js";
import { relearn } from "../learn/support.js";
import { engineOf } from "../support/engines.js";

const wasTogether = ({ trace }) => trace.some(({ step }) => step === "turn");

test.each([
  ["too many units on for any to stand clear", { widths: [192, 192], degree: 28, active: 14 }],
  ["no node that one unit can turn on", { widths: [96, 192], degree: 36, active: 6, thresholds: [1] }],
])("a layer with %s is recovered", async (_, shape) => {
  const { report, result } = await relearn(shape, { count: 8000 });
  expect(result.layers[0].exactPositive).toBeGreaterThan(0.95);
  expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0 });
  expect(report.verdict).toBe("recovered");
});

test("units that fire in groups are found one by one, the same on any number of threads", async () => {
  const shape = { widths: [192, 256, 512], degree: [16, 16], active: 3 };
  const { net, report, result, samples } = await relearn(shape, { count: 4096 });
  expect(wasTogether(report)).toBe(true);
  expect(result.layers.map(({ missingUnits, spuriousUnits }) => missingUnits + spuriousUnits < 8)).toEqual([
    true,
    true,
  ]);
  const engine = engineOf(3);
  const again = await learn(samples, { engine }).finally(() => engine.close());
  expect(Buffer.compare(await saveNet(again.net), await saveNet(net))).toBe(0);
});

test("two layers of real weights are learned together, through all the samples", async () => {
  const shape = { widths: [256, 256, 512], degree: [16, 16], active: 3, weights: "real" };
  const { net, report, result } = await relearn(shape, { count: 14_000, flip: 0.01 });
  expect(report.trace.at(-1)).toMatchObject({ samples: 14_000 });
  expect(result.layers.map(({ missingUnits, spuriousUnits }) => missingUnits + spuriousUnits < 20)).toEqual([
    true,
    true,
  ]);
  expect(net.layers.map(({ thresholds }) => thresholds)).toEqual([undefined, undefined]);
  expect(net.layers[0].weights.some((weight) => Math.abs(weight) !== 1)).toBe(true);
});

test("a clean, sparse layer is learned alone", async () => {
  const { report } = await relearn({ widths: [128, 256], degree: 24, active: 4 }, { count: 6000 });
  expect(report.verdict).toBe("recovered");
  expect(wasTogether(report)).toBe(false);
});
