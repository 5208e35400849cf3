import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "../../src/io/atomic.js";
import { scratchFolder } from "./support.js";

const STUCK_WRITER = `
  const { writeAtomically } = await import(${JSON.stringify(new URL("../../dist/io/atomic.js", import.meta.url))});
  async function* content() {
    console.log("writing");
    await new Promise((resolve) => setTimeout(resolve, 60_000));
  }
  await writeAtomically("big.csv", content());`;

test("a write removes the folder of a killed writer, and spares that of a living one", async () => {
  const { folder } = scratchFolder();
  const writer = spawn(process.execPath, ["--input-type=module", "--eval", STUCK_WRITER], { cwd: folder });
  try {
    await once(writer.stdout, "data");
    await writeAtomically(join(folder, "a.csv"), "1");
    expect(readdirSync(folder).sort()).toEqual([expect.stringMatching(/^\.cofire-/), "a.csv"]);
  } finally {
    writer.kill("SIGKILL");
  }
  await once(writer, "exit");
  await writeAtomically(join(folder, "a.csv"), "1");
  expect(readdirSync(folder)).toEqual(["a.csv"]);
});

test("another machine's folder goes only when it is stale, and a user's never", async () => {
  const { folder } = scratchFolder();
  const [stale, fresh, own] = [".cofire-00000000-1-abcdef", ".cofire-00000000-2-abcdef", ".cofire-backup"];
  for (const name of [stale, fresh, own]) mkdirSync(join(folder, name));
  for (const name of [stale, own]) utimesSync(join(folder, name), 0, 0);
  await writeAtomically(join(folder, "a.csv"), "1");
  expect(readdirSync(folder).sort()).toEqual([fresh, own, "a.csv"]);
});
