import { expect, test } from "vitest";
import { generate, sample } from "../../src/index.js";
import * as paper from "../../src/paper/index.js";
import { logisticOf } from "../net/support.js";

const raised = await generate({ widths: [4, 8, 16], degree: 3, active: 1, thresholds: [1] });
const logistic = { layers: [logisticOf([[1, 2]], [0, 0], [0.5])], topActive: null };

test.each([
  [raised, /has thresholds other than 0, but the paper/],
  [logistic, /is logistic, but the paper/],
])("the paper's functions refuse a net beyond its model, %#", async (net, cause) => {
  const [layer] = net.layers;
  const [codes, samples] = [await sample(net, { count: 9, layer: 0 }), await sample(net, { count: 9 })];
  for (const call of [
    () => paper.checkConditions(net),
    () => paper.findGadget(net),
    () => paper.partialEncoder(layer, samples),
    () => paper.learnGraph(layer, codes, samples),
    () => paper.learnDecoder(layer, codes, samples),
    () => paper.learnLastLayer(layer),
    async () => paper.thresholdAutoencoder(layer),
    async () => paper.linearAutoencoder(layer),
  ]) {
    await expect(call()).rejects.toThrow(cause);
  }
});
