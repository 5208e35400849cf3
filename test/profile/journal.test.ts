import { mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Journal } from "../../src/profile/journal.js";
import { planSweep, trialsOf } from "../../src/profile/plan.js";
import { workspace } from "../cli/support.js";
import { SMALL } from "./support.js";

const { path, read, write } = workspace();
const STORED = { ...SMALL, trials: 2 };
const fixture = (format) => `test/fixtures/journal-${format}.jsonl`;
const linesOf = (format) => readFileSync(fixture(format), "utf8").trim().split("\n");

let folders = 0;
function folderWith(text) {
  const name = `folder-${folders++}`;
  mkdirSync(path(name));
  write(`${name}/journal.jsonl`, text);
  return name;
}

/** Per trial of the sweep, what the folder's journal has of it. */
async function found(folder, sweep) {
  const plan = await planSweep(sweep);
  const journal = await Journal.open(path(folder), plan.sweep, trialsOf(plan));
  await journal.close();
  return trialsOf(plan).map((trial) => journal.find(trial));
}

test.each([1, 2])("a journal of format %i opens whole, now and the next time", async (format) => {
  const folder = folderWith(readFileSync(fixture(format)));
  const stored = linesOf(format)
    .slice(1)
    .map((line) => JSON.parse(line));
  const expected = stored.map(({ trial: _, ...measurement }) => expect.objectContaining(measurement));
  for (const _ of ["now", "the next time"]) {
    const measurements = await found(folder, STORED);
    expect(measurements).toEqual(expect.arrayContaining(expected));
    expect(measurements.map(({ floor }) => floor)).toEqual([73, 62, 61, 82]);
  }
});

test("a trial is found wherever it stands in a sweep that has grown", async () => {
  const vary = { active: [3, 4, 2], flip: [0, 0.01], depth: [1] };
  const measurements = await found(folderWith(readFileSync(fixture(1))), { ...SMALL, vary, trials: 3 });
  const known = measurements.flatMap((each, trial) => (each ? [[trial, each.need]] : []));
  expect(Object.fromEntries(known)).toEqual({ 0: 88, 1: 94, 12: 87, 13: 86 });
});

test("of format 3, a trial that was stopped is run again only if it gets longer", async () => {
  const [{ sweep }] = linesOf(3).map((line) => JSON.parse(line));
  const folder = folderWith(readFileSync(fixture(3)));
  const floorOnly = { need: 73, floor: 73, floorOnly: true };
  expect(await found(folder, sweep)).toMatchObject([floorOnly, { floor: 73, stopped: { samples: 73 } }]);
  for (const maxSeconds of [1, undefined])
    expect(await found(folder, { ...sweep, maxSeconds })).toMatchObject([floorOnly, undefined]);
});

test("of format 1, a failure and a success in which nothing showed are run again", async () => {
  const lines = linesOf(1)
    .with(1, '{"trial":0,"error":"out of memory"}')
    .with(2, '{"trial":1,"need":1,"floor":1,"runs":[{"samples":1,"success":true}]}');
  const measurements = await found(folderWith(`${lines.join("\n")}\n`), STORED);
  expect(measurements.map((each) => each?.need)).toEqual([undefined, undefined, 88, 94]);
});

test.each([
  [linesOf(1), { success: "edges" }, 'holds another sweep, which differs in "success"'],
  [linesOf(1).with(2, '{"trial":9,"runs":[]}'), {}, "line 3 is damaged"],
  [linesOf(2).with(1, "{"), {}, "line 2 is damaged"],
  [linesOf(2).with(0, linesOf(2)[0].replace('"format":2', '"format":4')), {}, "of format 1 to 3"],
])("a journal that is refused stays as it was (%#)", async (lines, change, message) => {
  const text = `${lines.join("\n")}\n`;
  const folder = folderWith(text);
  await expect(found(folder, { ...STORED, ...change })).rejects.toThrow(message);
  expect(read(`${folder}/journal.jsonl`).toString()).toBe(text);
});
