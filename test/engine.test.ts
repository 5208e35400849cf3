import { describe, expect, test } from "vitest";
import { Job } from "../src/engine/job.js";
import { createEngine } from "../src/index.js";
import { coinFlips, rowsOf, samplesOf } from "./support/matrices.js";

const rows = coinFlips(3000, 64, 0.2);
const samples = samplesOf(rows);

describe("the engine", () => {
  test.each([1, 2, 5])("returns batches in order on %i threads", async (threads) => {
    const engine = createEngine({ threads });
    expect(await rowsOf(samples, { engine })).toEqual(rows);
    await engine.close();
  });

  test("reports progress up to the total", async () => {
    const seen = [];
    await rowsOf(samples, { onProgress: (progress) => seen.push(progress) });
    expect(seen.map(({ done }) => done)).toEqual(Array.from({ length: seen[0].total }, (_, i) => i + 1));
  });

  test("rejects with the signal's reason, and serves the next call", async () => {
    const engine = createEngine({ threads: 2 });
    const controller = new AbortController();
    const reason = new Error("enough");
    const onProgress = () => controller.abort(reason);
    await expect(rowsOf(samples, { engine, signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect(await rowsOf(samples, { engine })).toEqual(rows);
    await engine.close();
  });

  test("refuses calls once closed", async () => {
    const engine = createEngine({ threads: 1 });
    await engine.close();
    await expect(rowsOf(samples, { engine })).rejects.toMatchObject({ code: "ENGINE_CLOSED" });
  });

  test("refuses a job past its memory limit, with the estimate", () => {
    const job = new Job({ engine: createEngine({ maxMemory: 2 ** 20 }) });
    expect(() => job.requireMemory(3 * 2 ** 30, "this")).toThrow("this needs about 3.0 GiB");
  });

  test("names a bad option", () => {
    expect(() => createEngine({ threads: 0 })).toThrow("threads must be a whole number from 1 to 256, got 0");
  });
});
