import { appendFileSync, mkdirSync, readdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { profile } from "../../src/profile/index.js";
import { workspace } from "../cli/support.js";
import { ALL_OF_SMALL, recorded, SMALL, until } from "./support.js";

const { path, start, output, read, write } = workspace();

/** Every file without timings. */
function resultsIn(folder) {
  const names = readdirSync(path(folder)).filter((name) => !/\.(csv|jsonl)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, read(`${folder}/${name}`).toString()]));
}

beforeAll(async () => {
  write("sweep.json", JSON.stringify(SMALL));
  await output("profile sweep.json -o whole --threads 2");
});

test.skipIf(process.platform === "win32")(
  "after Ctrl-C and a kill, a sweep ends with the same bytes",
  async () => {
    const command = "profile sweep.json -o cut --threads 1";
    for (const signal of ["SIGINT", "SIGKILL"]) {
      const before = recorded(path("cut")).length;
      const { child, ended } = start(command);
      await until(() => recorded(path("cut")).length > before).finally(() => child.kill(signal));
      expect(await ended).toEqual({ code: signal, stdout: "", stderr: "" });
      const { points } = JSON.parse(read("cut/summary.json"));
      expect(points[0].trials).toBeGreaterThan(0);
      expect(points[1].pending).toBeGreaterThan(0);
      expect(read("cut/index.html").toString()).toContain("This sweep has not ended");
    }
    const kept = read("cut/journal.jsonl").toString();
    appendFileSync(path("cut/journal.jsonl"), '{"trial":7,"need":1');
    await output(command);
    expect(read("cut/journal.jsonl").toString().startsWith(kept)).toBe(true);
    expect(recorded(path("cut")).sort()).toEqual(ALL_OF_SMALL);
    expect(resultsIn("cut")).toEqual(resultsIn("whole"));
  },
);

test("a folder that holds another sweep is refused, and left as it is", async () => {
  const before = [resultsIn("whole"), read("whole/journal.jsonl")];
  await expect(profile({ ...SMALL, seed: 2 }, { output: path("whole") })).rejects.toThrow(
    'holds another sweep, which differs in "seed"',
  );
  expect([resultsIn("whole"), read("whole/journal.jsonl")]).toEqual(before);
});

test("so are a folder with a page of its own, and a file", async () => {
  mkdirSync(path("site"));
  write("site/index.html", "precious");
  await expect(profile(SMALL, { output: path("site") })).rejects.toThrow("holds index.html");
  expect(resultsIn("site")).toEqual({ "index.html": "precious" });
  await expect(profile(SMALL, { output: path("sweep.json") })).rejects.toThrow("cannot be used as a folder");
});
