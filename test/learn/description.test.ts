/* What every step of the threshold learner must leave true, checked by brute force. */

import { expect, test, vi } from "vitest";
import { Job } from "../../src/engine/job.js";
import { generate, learn, sample } from "../../src/index.js";
import { cellsIn, Description } from "../../src/learn/threshold/description.js";
import { Sweep } from "../../src/learn/threshold/discover.js";
import { encode } from "../../src/learn/threshold/encode.js";
import { Intake } from "../../src/learn/threshold/intake.js";
import { refit, refitThresholds } from "../../src/learn/threshold/refit.js";
import { Revisions } from "../../src/learn/threshold/revisions.js";
import { tidy } from "../../src/learn/threshold/tidy.js";
import { rowOf } from "../../src/matrix/lists.js";
import { CANCELLED, classOf, DRIVEN, endOf, IDLE, isNegative, nodeOf } from "../../src/net/encode/cells.js";
import { rowsOf } from "../support/matrices.js";

/** The samples that a description stands for, sorted. It also checks each miss's class and the counts of cells. */
function rebuilt(view) {
  const cells = Array.from({ length: view.nodes }, () => [0, 0, 0]);
  let wrongClasses = 0;
  const rows = Array.from({ length: view.samples }, (_, sample) => {
    const sums = new Array(view.nodes).fill(0);
    const classes = new Array(view.nodes).fill(IDLE);
    for (const edge of [...rowOf(view.codes, sample)].flatMap((unit) => [...rowOf(view.children, unit)])) {
      sums[endOf(edge)] += isNegative(edge) ? -1 : 1;
      if (!isNegative(edge)) classes[endOf(edge)] = CANCELLED;
    }
    const row = sums.map((sum, node) => {
      if (sum > view.thresholds[node]) classes[node] = DRIVEN;
      cells[node][classes[node]]++;
      return +(classes[node] === DRIVEN);
    });
    for (const miss of rowOf(view.misses, sample)) {
      row[nodeOf(miss)] ^= 1;
      wrongClasses += +(classOf(miss) !== classes[nodeOf(miss)]);
    }
    return row.join("");
  });
  expect(wrongClasses).toBe(0);
  expect(cells.map((_, node) => [IDLE, CANCELLED, DRIVEN].map((own) => cellsIn(view, node, own)))).toEqual(
    cells,
  );
  return rows.sort();
}

test.each([
  ["plain", {}],
  ["raised", { thresholds: [0, 0, 1] }],
])("after each step on a %s layer, the description rebuilds its samples", async (kind, more) => {
  const samples = await sample(await generate({ widths: [32, 96], degree: 20, active: 4, ...more }), {
    count: 3000,
    flip: 0.005,
  });
  const wanted = (await rowsOf(samples)).map((row) => row.join("")).sort();
  const description = await Description.empty(new Job({}, 1), 96, true);
  await (await Intake.open(description, samples, { seed: 1 })).nextStage();
  await description.indexSamples();
  async function discover() {
    for (const sweep = new Sweep(description); !sweep.done; )
      await encode(description, { newUses: await sweep.wave() });
  }
  for (const step of [1, 2].flatMap(() => [discover, refit, refitThresholds, encode, tidy])) {
    await step(description);
    await description.dropIdleUnits();
    expect(rebuilt(description.view)).toEqual(wanted);
  }
  expect(description.units).toBeGreaterThan(24);
  expect(description.thresholds.includes(1)).toBe(kind === "raised");
});

test.each([{}, { flip: 0.005 }])(
  "skipping what has not changed changes no edge, under the noise %j",
  async (noise) => {
    const samples = await sample(await generate({ widths: [48, 128], degree: 20, active: 3 }), {
      count: 8000,
      ...noise,
    });
    const edgesOf = async () => {
      const [{ indptr, indices, weights }] = (await learn(samples, { depth: 1 })).net.layers;
      return { indptr, indices, weights };
    };
    const skipping = await edgesOf();
    const spies = [
      vi.spyOn(Revisions.prototype, "isCurrent").mockReturnValue(false),
      vi
        .spyOn(Revisions.prototype, "markChanged")
        .mockImplementation((_part, _step, marks) => marks.fill(1).length > 0),
    ];
    const thorough = await edgesOf();
    expect(spies[1]).toHaveBeenCalled();
    vi.restoreAllMocks();
    expect(thorough).toEqual(skipping);
  },
);
