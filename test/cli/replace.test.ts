import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { generate, saveNet, simulate, writeSamples } from "../../src/index.js";
import { PROGRAM, workspace } from "./support.js";

const { folder, output, run, path, read, write } = workspace({ inProcess: true });
const net = await generate({ widths: [4, 12], degree: 4, active: 1 });

beforeAll(async () => {
  await saveNet(net, path("net.npz"));
  await writeSamples(simulate(net, { count: 20 }), path("samples.npz"));
});

test.each([
  ["generate --widths 4,12 --degree 4 --active 1 -o", "model.npz", "samples.npz"],
  ["name net.npz 0=jam -o", "named.txt"],
  ["encode net.npz samples.npz -o", "codes.npz", "net.npz"],
  ["encode net.npz samples.npz --sample-names -o", "codes.csv"],
  ["sample net.npz --count 5 -o", "drawn.npy"],
  ["evaluate net.npz samples.npz -o", "rows.csv"],
  ["show net.npz --edges", "edges.csv"],
  ["show net.npz --html", "page.html"],
])("%s %s replaces its own output, and another file only by force", async (command, name, source) => {
  const other = source ? read(source) : Buffer.from("who,jam\nann,1\n");
  write(name, other);
  expect(await run(`${command} ${name}`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--force/),
  });
  expect(read(name)).toEqual(other);
  await output(`${command} ${name} --force`);
  expect(read(name)).not.toEqual(other);
  await output(`${command} ${name}`);
});

test("an output does not replace the standard input", async () => {
  await output("sample net.npz --count 5 -o own.csv");
  const [before, input] = [read("own.csv"), openSync(path("own.csv"), "r")];
  const words = [PROGRAM, "encode", "net.npz", "-", "-o", "own.csv"];
  const { status, stderr } = spawnSync(process.execPath, words, {
    cwd: folder,
    stdio: [input, "pipe", "pipe"],
  });
  closeSync(input);
  expect([status, read("own.csv")]).toEqual([2, before]);
  expect(String(stderr)).toMatch(/standard input.*--force/);
});

test("the library guards files in the same way", async () => {
  await writeSamples(simulate(net, { count: 5 }), path("either.npz"));
  await expect(saveNet(net, path("either.npz"))).rejects.toThrow(/holds samples or codes.*a model/);
  await saveNet(net, path("either.npz"), { force: true });
  await expect(writeSamples(simulate(net, { count: 5 }), path("either.npz"))).rejects.toThrow(
    /holds a model/,
  );
});
