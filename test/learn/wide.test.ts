import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { Stopwatch } from "../../src/fit/stopwatch.js";
import { generate, learn, sample, saveNet, score } from "../../src/index.js";
import { Description } from "../../src/learn/threshold/description.js";
import { heirsOf } from "../../src/learn/threshold/heirs.js";
import { Intake } from "../../src/learn/threshold/intake.js";
import { probeUnits } from "../../src/learn/threshold/probe.js";
import { Distinct } from "../../src/learn/wide/distinct.js";
import { outline } from "../../src/learn/wide/outline.js";
import { listsFrom, rowOf, transpose } from "../../src/matrix/lists.js";
import { DRIVEN } from "../../src/net/encode/cells.js";
import { engineOf } from "../support/engines.js";

const NODES = 4096;
const random = await generate({ widths: [NODES, NODES], degree: 32, active: 4, wiring: "regular" });
const draw = (truth, noise) => sample(truth, { count: 20_480, ...noise });

/** A layer whose unit u has the children u, u + step, u + 2 step and so on. */
function spaced(step, units) {
  const first = (unit) => (step === 1 ? 16 * unit : unit);
  const indices = new Int32Array(16 * units).map((_, i) => first(i >> 4) + step * (i & 15));
  const indptr = new Int32Array(units + 1).map((_, unit) => 16 * unit);
  const weights = new Float32Array(indices.length).fill(1);
  return {
    layers: [{ activation: "threshold", units, nodes: NODES, indptr, indices, weights }],
    topActive: 4,
  };
}

async function outlined(samples) {
  const description = await Description.empty(new Job({}), NODES, true);
  await (await Intake.open(description, samples, { seed: 1 })).nextStage();
  const { indptr, indices } = description.misses.rows;
  const ones = { indptr: indptr.slice(), indices: indices.slice() };
  return { isUsed: await outline(description, new Stopwatch()), description, ones };
}

test("frequent pairs find nearly every unit, and the description still rebuilds its samples", async () => {
  const { isUsed, description, ones } = await outlined(await draw(random, { drop: 0.02 }));
  expect(isUsed).toBe(true);
  const { units, samples, codes, children, misses, cells } = description.view;
  expect(Math.abs(units / NODES - 1)).toBeLessThan(0.08);
  const driven = new Int32Array(NODES);
  const wrong = [];
  for (let row = 0; row < samples; row++) {
    const on = new Set(
      [...rowOf(codes, row)].flatMap((unit) => [...rowOf(children, unit)].map((edge) => edge >> 1)),
    );
    for (const node of on) driven[node]++;
    for (const miss of rowOf(misses, row)) if (!on.delete(miss >> 2)) on.add(miss >> 2);
    if (on.size !== rowOf(ones, row).length || rowOf(ones, row).some((one) => !on.has(one >> 2)))
      wrong.push(row);
  }
  expect(wrong).toEqual([]);
  expect(driven.map((_, node) => cells[3 * node + DRIVEN])).toEqual(driven);
});

test("a dense layer is outlined too", async () => {
  const dense = await generate({ widths: [NODES, NODES], degree: 32, active: 16 });
  const { isUsed, description } = await outlined(await sample(dense, { count: 6000 }));
  expect(isUsed).toBe(true);
  const { codes } = description.view;
  const used = new Set(codes.indices.subarray(0, codes.indptr.at(-1)));
  expect(Math.abs(used.size / NODES - 1)).toBeLessThan(0.08);
});

test("units that fire in groups are not taken for their groups", async () => {
  const deep = await generate({ widths: [1024, 1024, NODES], degree: 16, active: 2 });
  const { isUsed, description } = await outlined(await sample(deep, { count: 12_000 }));
  expect(isUsed).toBe(false);
  expect(description.units).toBe(0);
});

test("a unit's heir is a larger or earlier one with most of its children", async () => {
  const children = listsFrom([
    [0, 2, 4, 6, 8],
    [0, 2, 4, 6, 8, 10],
    [0, 2, 12, 14, 16],
    [0, 2, 12, 14, 18],
  ]);
  const heirs = await heirsOf(new Job({}, 1), { children, parents: transpose(children, 20), units: 4 });
  expect([...heirs]).toEqual([1, 1, 2, 2]);
});

test("noise is left as it was", async () => {
  const { isUsed, description, ones } = await outlined(await draw(random, { drop: 0.9, flip: 0.016 }));
  expect(isUsed).toBe(false);
  expect(description.units).toBe(0);
  expect(
    Buffer.compare(
      Buffer.from(ones.indices.buffer),
      Buffer.from(description.misses.rows.indices.slice().buffer),
    ),
  ).toBe(0);
});

test.each([
  ["random", random],
  ["neighbours", spaced(1, 256)],
  ["evenly spaced", spaced(256, 256)],
])("children that are %s are found", async (_, truth) => {
  const { net } = await learn(await draw(truth));
  expect((await score(truth, net)).layers).toMatchObject([{ exactPositive: 1, spuriousUnits: 0 }]);
});

test("the bytes don't depend on the threads", async () => {
  const samples = await draw(random);
  const [one, five] = [
    await learn(samples, { engine: engineOf(1) }),
    await learn(samples, { engine: engineOf(5) }),
  ];
  expect(Buffer.compare(await saveNet(one.net), await saveNet(five.net))).toBe(0);
});

test("a list is a repeat if it shares most of an earlier one's items", () => {
  const distinct = new Distinct(64);
  const first = [1, 2, 3, 4, 5, 6, 7, 8];
  const lists = [first, [], [1, 2, 20, 21, 22, 23], [0, 2, 3, 4, 5, 6, 7, 8]];
  expect([...distinct.add(listsFrom(lists))]).toEqual([0, -1, 1, 0]);
  expect([...distinct.add(listsFrom([[30, 31, 32], first]))]).toEqual([2, 0]);
  expect([...rowOf(distinct.lists, 2)]).toEqual([30, 31, 32]);
});

test("of many plain units only a probe is examined, unless it raises an alarm", async () => {
  const units = 20_000;
  const rowsOf = (length) =>
    listsFrom(Array.from({ length: units }, (_, unit) => new Int32Array(length(unit))));
  const view = {
    units,
    children: rowsOf((unit) => ({ 7: 2, 11: 22 })[unit] ?? 16),
    uses: rowsOf((unit) => ({ 9: 1, 11: 36 })[unit] ?? 20),
  };
  const examined = (isAlarming) =>
    probeUnits(
      view,
      2 ** 13,
      async (some) => [...some],
      () => isAlarming,
    );
  const calm = await examined(false);
  expect(calm).toHaveLength(2 ** 13 + 3);
  expect(calm.slice(-3)).toEqual([7, 9, 11]);
  expect(await examined(true)).toHaveLength(units);
});
