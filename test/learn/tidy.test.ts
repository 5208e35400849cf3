import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.js";
import { Description } from "../../src/learn/threshold/description.js";
import { encode } from "../../src/learn/threshold/encode.js";
import { Intake } from "../../src/learn/threshold/intake.js";
import { tidy } from "../../src/learn/threshold/tidy.js";
import { countItems, listsFrom, rowOf } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { samplesOf } from "../support/matrices.js";

const NODES = 60;
const [A, B, C] = [0, 10, 20].map((first) => Array.from({ length: 8 }, (_, i) => first + i));

/** Tidies the given units on samples that each show one of `patterns`, and gives the units that are left. */
async function tidied(patterns, units) {
  const random = new Random(1, "tidy");
  const rows = Array.from({ length: 5000 }, () => {
    const on = patterns[random.below(16 * patterns.length)] ?? [];
    return Array.from({ length: NODES }, (_, node) => +on.includes(node));
  });
  const description = await Description.empty(new Job({}, 1), NODES, true);
  await (await Intake.open(description, samplesOf(rows), { seed: 1 })).nextStage();
  await description.indexSamples();
  await description.addUnits(listsFrom(units.map((children) => children.map((node) => 2 * node))));
  await encode(description, { newUses: units.map(() => 100) });
  await description.dropIdleUnits();
  expect(description.units).toBe(units.length);
  while ((await tidy(description)) > 0);
  const { children, misses, units: count } = description.view;
  expect(countItems(misses)).toBe(0);
  return Array.from({ length: count }, (_, unit) => [...rowOf(children, unit)].map((edge) => edge / 2)).sort(
    (a, b) => a[0] - b[0],
  );
}

test("two halves of a unit are merged", async () => {
  expect(await tidied([A, B], [A.slice(0, 4), A.slice(4), B])).toEqual([A, B]);
});

test("a fusion of two units is split", async () => {
  const [left, right] = [
    [...A, 50, 51],
    [...B, 50, 51],
  ];
  expect(await tidied([left, right, C], [[...A, ...B, 50, 51], C])).toEqual([left, right, C]);
});

test("a composite loses the commoner unit that it contains", async () => {
  expect(await tidied([A, A, A, [...A, ...B], C], [A, [...A, ...B], C])).toEqual([A, B, C]);
});

test("true units that overlap are left alone", async () => {
  const overlapping = [...A.slice(4), ...B.slice(0, 4)];
  expect(await tidied([A, overlapping, B], [A, overlapping, B])).toEqual([A, overlapping, B]);
});
