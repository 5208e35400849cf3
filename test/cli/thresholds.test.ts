import { expect, test } from "vitest";
import { generate, loadNet, saveNet } from "../../src/index.js";
import { logisticOf } from "../net/support.js";
import { workspace } from "./support.js";

const { path, output, json, run, read } = workspace({ inProcess: true });

test("generate takes thresholds and an independent top, which show, score and check all see", async () => {
  const shape = "generate --widths 8,30 --degree 10 --active 2";
  await output(`${shape} --thresholds -1,0,0.1 --top independent -o net.npz`);
  const net = await generate({
    widths: [8, 30],
    degree: 10,
    active: 2,
    thresholds: [-1, 0, 0.1],
    top: "independent",
  });
  expect(await loadNet(path("net.npz"))).toEqual(net);

  const { layers } = await json("show net.npz");
  expect(new Set(layers[0].thresholds)).toEqual(new Set([-1, 0, 0.1]));
  expect(Float32Array.from(layers[0].thresholds)).toEqual(net.layers[0].thresholds);
  expect(await output("show net.npz")).toMatch(/Thresholds: -1 at \d+ nodes, 0 at .*\d \[>0\.1\]/s);

  await output(`${shape} -o plain.npz`);
  const negative = net.layers[0].thresholds.filter((threshold) => threshold < 0).length;
  expect(await output("score net.npz plain.npz")).toContain(
    `Layer 0 has the wrong threshold at ${negative} nodes.`,
  );
  expect(await run("check net.npz")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/net\.npz: layer 0 has thresholds/),
  });
});

test("show lists logistic units by their strongest children, and slight weights add little importance", async () => {
  const slight = Array.from({ length: 30 }, (_, node) => (node + 1) / 1000);
  const strong = [4, 6, -2, ...new Array(27).fill(0)];
  const layer = logisticOf([slight, strong], new Array(30).fill(3), [0.2, 0.1]);
  const report = {
    samples: 90,
    layers: [
      {
        units: 2,
        edges: 33,
        negativeEdges: 1,
        meanActive: 0.3,
        exactShare: 0,
        explainedShare: 0.5,
        noise: {},
        needsMoreSamples: true,
      },
    ],
    notes: [],
    heldOut: { samples: 10, logLikelihood: -4.25, independent: -5 },
  };
  await saveNet({ layers: [layer], topActive: null, report }, path("soft.npz"));
  const text = await output("show soft.npz --edges edges.csv");
  expect(text).toMatch(
    /unit 1, .*\n {4}\+ 1 \(6\), 0 \(4\)\n {4}- 2 \(-2\)\n {2}unit 0, .*\n {4}\+ 29 \(0\.03\), .* and 18 more\n/,
  );
  expect(text).toMatch(/mean on {2}explained {2}more samples\n.*\nOn 10 held-out samples.*-4\.25.*-5\.00/);
  expect(await output("show soft.npz --all")).toMatch(/, 0 \(0\.001\)\n/);
  expect(read("edges.csv").toString().trim().split("\n")).toHaveLength(34);
  expect((await json("show soft.npz")).layers[0].unitList[0].weights).toEqual(slight.toReversed());
});
