import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { proposeFlattened } from "../../src/learn/linear/flatten.js";
import { WorkingSet } from "../../src/learn/linear/working-set.js";
import { plant, vectorsOf } from "./planted.js";

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

test("with the groups filtered out, the proposals are their members, the right way up", async () => {
  const { truth, samples } = await plant({
    widths: [64, 192, 320],
    degree: [24, 16],
    active: 2,
    count: 2048,
  });
  const job = new Job({});
  const { rows, scales } = await WorkingSet.open(job, samples, { seed: 1, screen: "none" });
  const { layer } = await job.run(proposeFlattened, { rows, seed: 1 });
  const proposed = vectorsOf(layer).map((unit) => unit.map((weight, node) => weight / scales[node]));
  const found = vectorsOf(truth).filter((unit) =>
    proposed.some((other) => dot(unit, other) > 0.9 * Math.sqrt(dot(unit, unit) * dot(other, other))),
  );
  expect(found.length).toBeGreaterThan(0.5 * truth.units);
  expect(found.length).toBeGreaterThan(0.7 * layer.units);
});
