import { describe, expect, test } from "vitest";
import { learn, sample, score } from "../../src/index.js";
import { relearn } from "./support.js";

describe("learning a deep net", () => {
  test.each(["threshold", "linear"])("finds the depth and every layer over a %s one", async (observed) => {
    const shape = { widths: [256, 256, 1024], degree: [16, 24], active: 2, wiring: "regular", observed };
    const { net, result } = await relearn(shape, { count: 30_000 });
    expect(net.layers.map(({ activation }) => activation)).toEqual([observed, "threshold"]);
    expect(result.layers.map(({ spuriousUnits }) => spuriousUnits)).toEqual([0, 0]);
    expect(result.agreement).toBeGreaterThan(0.98);
    expect(net.topActive).toBe(2);
  });

  test("does not take the groups of an all-positive net for real weights", async () => {
    const shape = { widths: [256, 512, 2048], degree: [12, 16], active: 2, weights: "ones" };
    const { net, result } = await relearn(shape, { count: 10_000 }, { depth: 1 });
    expect(new Set(net.layers[0].weights.map(Math.abs))).toEqual(new Set([1]));
    expect(result.layers[0].spuriousUnits).toBeLessThan(5);
  });

  const DEEP = { widths: [256, 256, 1024], degree: 16, active: 2, wiring: "regular" };

  test("stops at the depth asked for", async () => {
    const { net } = await relearn(DEEP, { count: 10_000 }, { depth: 1 });
    expect(net.layers.map(({ units }) => units)).toEqual([256]);
  });

  test("gives a net that can be sampled and learned again", async () => {
    const { net } = await relearn(DEEP, { count: 20_000 });
    const again = await learn(await sample(net, { count: 20_000 }));
    expect((await score(net, again.net)).agreement).toBeGreaterThan(0.95);
  });

  test("keeps the layer below one that has too few samples, and estimates how many it needs", async () => {
    const shape = { widths: [8192, 256, 1024], degree: 24, active: 1, wiring: "regular" };
    const { net, report } = await relearn(shape, { count: 3000 });
    expect(net.layers.map(({ units }) => units)).toEqual([256]);
    const estimate = Number(
      report.notes
        .at(-1)
        .match(/too few .* about ([\d,]+)/)[1]
        .replaceAll(",", ""),
    );
    // Ten samples for each of the top units.
    expect(estimate).toBeGreaterThan(81_920 / 2);
    expect(estimate).toBeLessThan(81_920 * 2);
  });
});
