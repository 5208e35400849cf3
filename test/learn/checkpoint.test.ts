import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { Job } from "../../src/engine/job.js";
import { lockFolder } from "../../src/fit/folder-lock.js";
import { StepFolder } from "../../src/fit/step-folder.js";
import { generate, learn, readSamples, sample, simulate, writeSamples } from "../../src/index.js";
import { Description } from "../../src/learn/threshold/description.js";
import { Relation } from "../../src/learn/threshold/relation.js";
import { workspace } from "../cli/support.js";
import { engineOf } from "../support/engines.js";

const { path } = workspace();
const flat = await generate({ widths: [16, 64], degree: 8, active: 2 });
const few = simulate(flat, { count: 300 });

/** Learns with a checkpoint, and gives a copy of its folder as it stood after each save. */
async function learnSaving(name, samples, options) {
  const copies = [];
  const { write } = StepFolder.prototype;
  const spy = vi.spyOn(StepFolder.prototype, "write").mockImplementation(async function (...given) {
    await write.apply(this, given);
    copies.push(path(`${name}-${copies.length}`));
    cpSync(path(name), copies.at(-1), { recursive: true, filter: (file) => !file.endsWith("lock") });
  });
  const { net } = await learn(samples, { ...options, checkpoint: path(name) });
  spy.mockRestore();
  return { net, copies };
}

describe("a run that goes on from any save ends with the same net, and saves only what was left", () => {
  const deep = { widths: [8, 48, 192], degree: 10, active: 2 };
  test.for([
    ["stages", { widths: [8, 32], degree: 8, active: 2 }, { count: 10_400, flip: 0.002 }, {}],
    ["layers", deep, { count: 1500 }, {}],
    [
      "linear",
      { widths: [16, 64], degree: 8, active: 2, observed: "linear" },
      { count: 600, noise: 0.1 },
      {},
    ],
    ["soft", { widths: [4, 16], degree: 5, active: 1 }, { count: 150, flip: 0.02 }, { soft: true, depth: 1 }],
  ])("%s", async ([name, shape, drawn, options]) => {
    const samples = simulate(await generate(shape), drawn);
    const { net } = await learn(samples, options);
    const saved = await learnSaving(name, samples, options);
    expect(saved.net).toEqual(net);
    expect(saved.copies.length).toBeGreaterThan(2);
    const engine = engineOf(1);
    const writes = vi.spyOn(StepFolder.prototype, "write");
    for (const [i, checkpoint] of saved.copies.entries()) {
      writes.mockClear();
      expect((await learn(samples, { ...options, checkpoint, engine })).net).toEqual(net);
      expect(writes).toHaveBeenCalledTimes(saved.copies.length - 1 - i);
      expect(readdirSync(checkpoint)).toEqual(readdirSync(path(name)));
    }
    writes.mockRestore();
    await engine.close();
  });
});

test("the learner's state has no field that a snapshot can't see", async () => {
  const description = await Description.empty(new Job({}, 1), 4, true);
  const walked = [description, ...Object.values(description)].filter(
    (part) => !(part instanceof Job || part instanceof Relation),
  );
  for (const part of walked) expect(String(part?.constructor)).not.toMatch(/^\s*#\w+( =|;)/m);
});

test("a folder is refused for other options, samples or versions", async () => {
  const checkpoint = path("taken");
  await learn(few, { checkpoint });
  await expect(learn(few, { checkpoint, seed: 2 })).rejects.toThrow("a run with seed 1, not 2");
  await expect(learn(few, { checkpoint, weights: "ones" })).rejects.toThrow("weights unset, not ones");
  await expect(learn(simulate(flat, { count: 300, seed: 2 }), { checkpoint })).rejects.toThrow(
    "other samples",
  );
  const title = path("taken/checkpoint.json");
  writeFileSync(title, JSON.stringify({ ...JSON.parse(readFileSync(title, "utf8")), cofire: "0.0.1" }));
  await expect(learn(few, { checkpoint })).rejects.toThrow("a run with cofire 0.0.1, not");
  await expect(learn(few, { checkpoint: title })).rejects.toThrow("cannot be used as a folder");
});

test.for(["npy", "csv"])("a .%s file may move, but not change", async (format) => {
  const [first, moved, checkpoint] = [`first.${format}`, `moved.${format}`, format].map(path);
  await writeSamples(few, first);
  utimesSync(first, 1e9, 1e9);
  const { net } = await learn(await readSamples(first), { checkpoint });
  cpSync(first, moved, { preserveTimestamps: true });
  expect((await learn(await readSamples(moved), { checkpoint })).net).toEqual(net);
  await writeSamples(await sample(flat, { count: 300, seed: 2 }), moved);
  utimesSync(moved, 1e9, 1e9);
  await expect(learn(await readSamples(moved), { checkpoint })).rejects.toThrow("other samples");
});

test("a damaged step is named, and not used", async () => {
  const checkpoint = path("damaged");
  await learn(few, { checkpoint });
  const step = path("damaged/step-0.bin");
  const bytes = readFileSync(step);
  bytes[bytes.length - 100] ^= 1;
  writeFileSync(step, bytes);
  await expect(learn(few, { checkpoint })).rejects.toThrow(`${step}: is damaged`);
  expect(existsSync(step)).toBe(true);
});

test("a step of another run, or under another number, is not used", async () => {
  const [mine, other] = [path("mine"), path("other")];
  await learn(few, { checkpoint: mine });
  await learn(few, { checkpoint: other, seed: 2 });
  cpSync(`${other}/step-0.bin`, `${mine}/step-0.bin`);
  await expect(learn(few, { checkpoint: mine })).rejects.toThrow("is from another run");

  const folder = await StepFolder.open(path("numbers"), new Job({}, 1), few, {});
  await folder.write(0, { value: 1, next: 1 });
  cpSync(path("numbers/step-0.bin"), path("numbers/step-1.bin"));
  await expect(folder.read(1)).rejects.toThrow("step-1.bin: is damaged");
  folder.close();
});

test("one run at a time holds a folder", async () => {
  const checkpoint = path("held");
  await learn(few, { checkpoint });
  const lock = await lockFolder(checkpoint);
  await expect(learn(few, { checkpoint })).rejects.toThrow("is in use by another run");
  lock.release();
  await learn(few, { checkpoint });
  // What a killed run leaves behind.
  mkdirSync(`${checkpoint}/lock`);
  utimesSync(`${checkpoint}/lock`, 1e9, 1e9);
  await learn(few, { checkpoint });
  expect(readdirSync(checkpoint)).not.toContain("lock");
});

test("a step keeps the values that JSON has no word for", async () => {
  const value = {
    odd: [Number.NaN, -Infinity, -0, undefined, null, 2n ** 70n],
    unset: undefined,
    of: Int8Array.of(-1),
  };
  const folder = await StepFolder.open(path("odd"), new Job({}, 1), few, {});
  await folder.write(0, { value, next: 1 });
  expect(await folder.read(0)).toStrictEqual({ value, next: 1 });
  folder.close();
});
