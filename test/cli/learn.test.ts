import { beforeAll, expect, test } from "vitest";
import { generate, loadNet, saveNet, score, simulate, writeSamples } from "../../src/index.js";
import { coinFlips } from "../support/matrices.js";
import { workspace } from "./support.js";

const { path, output, json, read } = workspace({ inProcess: true });
const truth = await generate({ widths: [40, 300], degree: 24, active: 2, wiring: "regular" });

beforeAll(async () => {
  await saveNet(truth, path("truth.npz"));
  await writeSamples(simulate(truth, { count: 6000 }), path("samples.npz"));
});

test("learn recovers a planted net, and the same one from simulated samples", async () => {
  const report = await json("learn samples.npz --depth 1 --threads 1 -o net.npz");
  expect(report).toMatchObject({ samples: 6000, layers: [{ units: 40 }] });
  expect((await score(truth, await loadNet(path("net.npz")))).layers[0].exactPositive).toBe(1);
  await output("learn --simulate truth.npz --count 6000 --depth 1 --threads 2 -o simulated.npz");
  expect(read("simulated.npz").equals(read("net.npz"))).toBe(true);
  expect(await output("show net.npz")).toContain("Learned from 6,000 samples");
});

test("encode finds the true codes of noisy samples", async () => {
  await output("sample truth.npz --count 100 --flip 0.002 --codes true.npy -o noisy.csv");
  await output("encode truth.npz - -o found.npy", read("noisy.csv"));
  expect(read("found.npy").equals(read("true.npy"))).toBe(true);
});

test("coin flips give a net with no units, and no error", async () => {
  expect(await output("learn - -o coins.npz", coinFlips(2000, 30, 0.2).join("\n"))).toMatch(/no structure/i);
  expect((await loadNet(path("coins.npz"))).layers).toMatchObject([{ units: 0, nodes: 30 }]);
});

test("the demo learns its net back", async () => {
  const { layers, trueDepth, learnedDepth } = (await json("demo")).score;
  expect(learnedDepth).toBe(trueDepth);
  for (const layer of layers) expect(layer.exactPositive).toBeGreaterThan(0.98);
});
