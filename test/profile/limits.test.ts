import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { createEngine } from "../../src/index.js";
import { profile } from "../../src/profile/index.js";
import { workspace } from "../cli/support.js";
import { SMALL } from "./support.js";

const { path, read, write } = workspace();

test("a run past maxSeconds is stopped and shown so, and the floor needs no learner", async () => {
  write("endless.mjs", "export default () => { for (;;); };");
  const options = {
    output: path("out"),
    learners: { endless: path("endless.mjs") },
    engine: createEngine({ threads: 1 }),
  };
  const family = { ...SMALL.family, active: 2 };
  const sweep = { ...SMALL, family, vary: { method: ["floor", "endless"] }, trials: 1, maxSeconds: 0.1 };
  const { points } = await profile(sweep, options);
  const floor = points[0].floor50.value;
  expect(floor).toBeGreaterThan(24);
  expect(points).toMatchObject([
    { need50: { value: floor }, succeeded: 1, stopped: 0, hopeless: 0 },
    { need50: { value: null }, floor50: { value: floor }, stopped: 1, hopeless: 0, failures: [], curve: [] },
  ]);
  expect(parse(read("out/trials.csv"), { columns: true, cast: true })).toMatchObject([
    { method: "floor", samples: "", floor },
    { method: "endless", samples: floor, success: "", seconds: 0.1, stopped: 1 },
  ]);
  const page = read("out/index.html").toString();
  expect(page).toContain('"stopped">1 of 1');
  expect(page).not.toMatch(/none succeeds|over 5,000/);
});
