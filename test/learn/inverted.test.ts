import { describe, expect, test } from "vitest";
import { decode, encode, generate, learn, sample } from "../../src/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

describe.each(["signs", "real"])("columns that are on at rest, under %s weights", (weights) => {
  const table = async (count, seed) => {
    const truth = await generate({ widths: [32, 128], degree: 16, active: 2, weights, seed: 1 });
    const rows = await rowsOf(await sample(truth, { count, seed }));
    return rows.map((row) => [...row.map((bit, node) => (node < 6 ? 1 - bit : bit)), 1]);
  };
  const rebuiltShare = async (net, rows) => {
    const rebuilt = await rowsOf(await decode(net, await encode(net, samplesOf(rows))));
    return rows.filter((row, i) => `${row}` === `${rebuilt[i]}`).length / rows.length;
  };
  const negative = ({ thresholds }) => [...thresholds.keys()].filter((node) => thresholds[node] < 0);

  test("get negative thresholds, come back from their codes, and outlast an update", async () => {
    const { net, report } = await learn(samplesOf(await table(12_000, 1)));
    expect(negative(net.layers[0])).toEqual([0, 1, 2, 3, 4, 5, 128]);
    expect(report).toMatchObject({ verdict: "recovered", layers: [{ units: 32 }] });
    const fresh = await table(500, 2);
    expect(await rebuiltShare(net, fresh)).toBeGreaterThan(0.98);

    const later = await learn(samplesOf(fresh), { from: net });
    expect(later.net.layers[0].thresholds).toEqual(net.layers[0].thresholds);
    expect(later.report.layers[0]).toMatchObject({ added: [], changed: [] });
  });
});
