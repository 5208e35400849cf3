import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { profile } from "../../src/profile/index.js";
import { obstacleAt } from "../../src/profile/obstacles.js";
import { planSweep } from "../../src/profile/plan.js";
import { Plugins } from "../../src/profile/plugins/plugins.js";
import { workspace } from "../cli/support.js";
import { SMALL } from "./support.js";

const { path, run, write } = workspace({ inProcess: true });
const family = (change) => ({ family: { ...SMALL.family, ...change } });
const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

test.each([
  [{ trails: 3 }, "trails: unknown key (expected title, family, vary, success, trials,"],
  [{ vary: { activ: [2] } }, "vary.activ: unknown key (expected nets, widths, depth, degree, active,"],
  [{ vary: { active: 2 } }, "vary.active: expected array"],
  [{ vary: { active: [2, 2] } }, "vary.active: has a value twice"],
  [{ vary: { active: [2, 25] } }, "vary.active must be a whole number from 1 to 24, got 25 (at active 25)"],
  [{ vary: {} }, "family.active must be a whole number from 1 to 24, got nothing"],
  [{ vary: { density: [0.001] } }, "vary.density must turn on one of the 24 top units"],
  [family({ density: 0.1 }), "family.density must be left out where active is given"],
  [family({ degree: 129 }), "family.degree must be a whole number from 1 to 128"],
  [
    family({ widths: [1e9, 1e9] }),
    "family.widths and degree: a layer of 16000000000 edges is past the limit",
  ],
  [family({ noise: 0.1 }), "family.noise must be 0 for a net with threshold output"],
  [family({ method: "best" }), 'family.method: expected one of "default"|"paper"'],
  [family({ nets: "../mine" }), "family.nets: expected a name of up to 24"],
  [{ vary: { active: [2], depth: [0] } }, "vary.depth.0: expected number to be >=1"],
  [family({ thresholds: [] }), "family.thresholds must be a list of one or more numbers"],
  [{ success: { agreement: 1 } }, "success.agreement: expected number to be <=0.999"],
  [{ success: "all" }, 'success: expected "edges", "positive" or'],
  [{ samples: [100, 0] }, "samples.1: expected number to be >=1"],
  [{ trials: 1e9 }, "trials: expected number to be <=10000"],
  [{ trials: 10_000, vary: { active: upTo(20) } }, "trials: 10000 at each of 20 points are past the limit"],
  [{ vary: { active: upTo(20), degree: upTo(20) } }, "vary: makes 400 points, and the limit is 256"],
])("%j is refused before any work", async (change, message) => {
  await expect(profile({ ...SMALL, ...change }, { output: path("out") })).rejects.toThrow(
    `sweep: ${message}`,
  );
  expect(existsSync(path("out"))).toBe(false);
});

test("the command names the file, and exits with 2", async () => {
  write("cut.json", '{ "trials": ');
  const { code, stderr } = await run("profile cut.json -o out");
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^cofire: cut.json: is not JSON: .*\n$/)]);
});

test("a file with a byte order mark gives its points, with densities as active units", async () => {
  const vary = {
    density: [0.25],
    widths: [
      [8, 32],
      [16, 32],
    ],
  };
  write("marked.json", `\ufeff${JSON.stringify({ family: { degree: 8 }, vary })}`);
  const { points } = await planSweep(path("marked.json"));
  expect(points.map(({ widths, active }) => [widths[0], active])).toEqual([
    [8, 2],
    [16, 4],
  ]);
});

test("a depth takes the widths and the degrees from the top, and repeats the last", async () => {
  const { points } = await planSweep({
    family: { widths: [8, 16, 32], degree: [4, 6], active: 2 },
    vary: { depth: [1, 3] },
  });
  expect(points).toMatchObject([
    { widths: [8, 16], degree: [4] },
    { widths: [8, 16, 32, 32], degree: [4, 6, 6] },
  ]);
});

test.each([
  [{}, undefined],
  [{ active: 1 }, undefined],
  [{ active: 24 }, "always on"],
  [{ widths: [24, 64, 128], active: 1 }, "one active unit"],
  [{ widths: [24, 64, 128], active: 1, top: "independent" }, undefined],
  [{ thresholds: [2, 3] }, "no node passes"],
  [{ thresholds: [1, 2] }, undefined],
  [{ degree: 2 }, "one positive child"],
])("the obstacle to learning %j is %s", (change, obstacle) => {
  expect(obstacleAt({ ...SMALL.family, active: 2, ...change })).toEqual(
    obstacle && expect.stringContaining(obstacle),
  );
});

test.each(readdirSync("examples/sweeps"))("the shipped %s is a sweep", async (name) => {
  const plugins = await Plugins.open({ learners: { numpy: ["python3", "{samples}", "{model}"] } });
  expect((await planSweep(`examples/sweeps/${name}`, plugins)).points.length).toBeGreaterThan(1);
});
