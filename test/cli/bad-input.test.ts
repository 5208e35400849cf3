import { beforeAll, expect, test } from "vitest";
import { generate, saveNet, simulate, writeSamples } from "../../src/index.js";
import { workspace } from "./support.js";

const { path, run, read, write } = workspace({ inProcess: true });

beforeAll(async () => {
  const net = await generate({ widths: [10, 20], degree: 6, active: 2 });
  await saveNet(net, path("net.npz"));
  await saveNet(await generate({ widths: [10, 30], degree: 6, active: 2 }), path("wide.npz"));
  for (const extension of ["npz", "npy"]) {
    await writeSamples(simulate(net, { count: 200 }), path(`samples.${extension}`));
    write(`cut.${extension}`, read(`samples.${extension}`).subarray(0, 700));
  }
  write("empty.csv", "");
  write("nan.csv", "1,0\nNaN,1\n");
  write("ragged.csv", "1,0,1\n0,1,1\n1,0\n");
  await saveNet(net, path("out.npz"));
});

test.each([
  ["learn missing.csv -o out.npz", /missing\.csv: .*no such file/],
  ["learn empty.csv -o out.npz", /empty\.csv: is empty/],
  ["learn cut.npz -o out.npz", /cut\.npz: .*cut off/],
  ["learn cut.npy -o out.npz", /cut\.npy: .*cut off/],
  ["learn nan.csv -o out.npz", /nan\.csv: .*NaN/],
  ["learn ragged.csv -o out.npz", /ragged\.csv: .*--layout/],
  ["learn wide.npz -o out.npz", /wide\.npz: holds a model, not samples/],
  ["decode net.npz samples.npz -o samples.npy", /samples\.npz: has 20 columns, but layer 0 has 10 units/],
  ["encode wide.npz samples.npz -o samples.npy", /samples\.npz: .*20.*30/],
  ["learn samples.npz -o nan.csv", /nan\.csv: a model is written as \.npz/],
  ["learn -o out.npz", /either a file of samples or --simulate/],
  ["learn samples.npz --flip 0.1 -o out.npz", /--flip needs --simulate/],
  ["learn --simulate net.npz -o out.npz", /--count must be/],
  ["show samples.npz", /samples\.npz: holds samples/],
  ["score net.npz wide.npz", /net\.npz and wide\.npz: .* 20 observed nodes/],
  ["sample missing.npz --count 1 -o nowhere/out.npz", /there is no folder nowhere/],
  ["sample missing.npz --count 1 -o out.txt", /out\.txt: the name must end in/],
  ["sample net.npz --count 1 -o ./net.npz", /net\.npz: is given twice/],
  ["sample net.npz --count 1 --codes c.npz --layer 1 -o samples.npy", /--layer must be .* from 0 to 0/],
  ["sample net.npz --count many -o samples.npy", /--count .*Expected a number/],
  ["sample net.npz -o samples.npy", /required option '--count/],
  ["count samples.npz --min-count 0", /--min-count must be/],
  ["info samples.npz --redis=redis://:secret@host", /redis:\/\/\*\*\*@host/],
  ["info samples.npz --thread 2", /Did you mean --threads/],
])("%s exits 2 with one line, and leaves the output alone", async (line, message) => {
  const samples = read("samples.npy");
  const { code, stdout, stderr } = await run(line);
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^cofire: [^\n]+\n$/);
  expect([code, stdout, read("out.npz"), read("samples.npy")]).toEqual([2, "", read("net.npz"), samples]);
});
