import { describe, expect, test } from "vitest";
import { learn, toSamples } from "../../src/index.js";
import { Random } from "../../src/random.js";
import { rowsOf } from "../support/matrices.js";
import { rolesOf, tableOf } from "./support.js";

const ROLES = rolesOf("abcdef");
const labels = Object.values(ROLES).flat();
const chances = [0.95, 0.01];
const rows = await rowsOf(await tableOf(ROLES, 200, { chances, seed: 2 }));
const order = new Random(1, "columns").permutation(labels.length);
const shuffled = await toSamples(rows.map((row) => Array.from(order, (column) => row[column])));

describe.each([
  ["threshold", {}],
  ["soft", { soft: true, units: 6, depth: 1 }],
])("an update of a %s net", async (_, options) => {
  const from = (await learn(await tableOf(ROLES, 300, { chances }), options)).net;

  test("refuses shuffled columns, unless forced", async () => {
    await expect(learn(shuffled, { from })).rejects.toThrow(/does not describe these samples.*--force/);
    expect((await learn(shuffled, { from, force: true })).report.earlierSamples).toBe(300);
  });

  test("refuses rows of one item each", async () => {
    const events = rows.map((row, index) => row.map((_, column) => Number(column === index % row.length)));
    await expect(learn(await toSamples(events, { labels }), { from })).rejects.toThrow("does not describe");
  });

  test("refuses a respelled name", async () => {
    const samples = await toSamples(rows, { labels: labels.with(4, "B0") });
    await expect(learn(samples, { from })).rejects.toThrow('has "B0" where the model has "b0"');
  });

  test("takes samples that use only one of its units", async () => {
    const { report } = await learn(await tableOf({ a: ROLES.a }, 200, { labels }), { from });
    expect(report.layers[0].added).toEqual([]);
  });
});
