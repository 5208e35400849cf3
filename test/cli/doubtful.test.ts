import { expect, test } from "vitest";
import { unitLines } from "../../src/cli/units.js";
import { loadNet, saveNet } from "../../src/index.js";
import { layerFrom } from "../support/nets.js";

test("a model file keeps the doubtful units, and show marks them", async () => {
  const layer = layerFrom(
    4,
    [
      [0, 1],
      [2, 3],
    ],
    { rates: Float32Array.of(0.4, 0.1) },
  );
  const figures = { units: 2, edges: 4, negativeEdges: 0, meanActive: 0.5, exactShare: 1, explainedShare: 1 };
  const report = {
    samples: 10,
    notes: [],
    layers: [{ ...figures, noise: {}, needsMoreSamples: true, doubtful: [1] }],
  };
  const net = await loadNet(await saveNet({ layers: [layer], topActive: null, report }));
  expect([...unitLines(net, 20)].slice(2).join("\n")).toMatch(/^[^(]*\+ 0, 1\n[^(]*\+ 2, 3\n +\(doubtful\)$/);
});
