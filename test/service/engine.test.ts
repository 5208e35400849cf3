import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import * as cofire from "../../src/index.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

const { CofireError, createEngine, decode, encode, generate, learn, loadNet, sample, simulate } = cofire;
const shape = { widths: [32, 512], degree: 24, active: 2 };
const truth = await generate(shape);
/** Wide samples come in short tasks. */
const wide = await generate({ ...shape, widths: [32, 16_384] });

let engine = createEngine();
beforeEach(() => {
  engine = createEngine({ threads: 2 });
});
afterEach(() => engine.close());

/** Starts a call that would take long, and waits until it is under way. */
async function startLargeCall() {
  const controller = new AbortController();
  const samples = await simulate(wide, { count: 2 ** 25 });
  const call = { controller, ended: false };
  await new Promise((onProgress) => {
    call.failure = encode(wide, samples, { engine, signal: controller.signal, onProgress })
      .catch((error) => error)
      .finally(() => {
        call.ended = true;
      });
  });
  return call;
}

async function expectRoundTrip(net, count, run = {}) {
  const samples = await sample(net, { count, engine });
  const codes = await encode(net, samples, { engine, ...run });
  expect(await rowsOf(await decode(net, codes, { engine }))).toEqual(await rowsOf(samples));
}

test("concurrent calls each get their own result, progress and abort", async () => {
  const inputs = await Promise.all(
    [1, 2, 3].map(async (seed) => sample(await generate({ ...shape, seed }), { count: 300 * seed })),
  );
  const traced = async (samples) => {
    const progress = [];
    const { net } = await learn(samples, { engine, onProgress: (step) => progress.push(step) });
    return { net, progress };
  };
  const alone = [];
  for (const samples of inputs) alone.push(await traced(samples));

  const controller = new AbortController();
  const reason = new Error("the client left");
  const run = { engine, signal: controller.signal, onProgress: () => controller.abort(reason) };
  const aborted = learn(inputs[2], run).catch((error) => error);
  expect(await Promise.all(inputs.map(traced))).toEqual(alone);
  expect(await aborted).toBe(reason);
});

test("small calls end while a large one runs", async () => {
  const large = await startLargeCall();
  await expectRoundTrip(truth, 1);
  await expectRoundTrip(truth, 600);
  expect(large.ended).toBe(false);
  large.controller.abort();
  expect(await large.failure).toMatchObject({ name: "AbortError" });
});

test("many models take turns without mixing up their tables", async () => {
  const nets = await Promise.all(Array.from({ length: 12 }, (_, seed) => generate({ ...shape, seed })));
  for (const net of [...nets, ...nets.toReversed()]) await expectRoundTrip(net, 2);
});

test("a worker that dies fails its own call, and no other", async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  engine = createEngine({ threads: 1 });
  process.on("worker", note);
  const large = await startLargeCall();
  process.off("worker", note);
  await workers[0].terminate();
  const other = expectRoundTrip(truth, 600);
  expect(await large.failure).toMatchObject({ name: "CofireError", code: "WORKER_FAILED" });
  await other;
  await expectRoundTrip(truth, 600);
});

test("closing the engine fails the calls that still run", async () => {
  const large = await startLargeCall();
  await engine.close();
  expect(await large.failure).toMatchObject({ code: "ENGINE_CLOSED" });
});

test("an idle engine keeps nothing that holds the process open", async () => {
  const script = `
    import { createEngine, generate, sample } from "${new URL("../../dist/index.js", import.meta.url)}";
    await sample(await generate(${JSON.stringify(shape)}), { count: 5000, engine: createEngine() });
    setTimeout(() => console.log("still running"), 3000).unref();`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);
  expect(stdout).toBe("");
});

test.each([
  ["BAD_INPUT", () => loadNet(Uint8Array.of(1, 2, 3))],
  ["BAD_INPUT", () => encode(truth, samplesOf([[1, 0]]))],
  ["BAD_OPTION", () => learn(samplesOf([[1, 0]]), { depth: 0 })],
  ["TOO_LARGE", () => sample(truth, { count: 1e7, engine: createEngine({ maxMemory: 2 ** 20 }) })],
])("a failure is a CofireError with the code %s", async (code, call) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CofireError);
  expect(error.code).toBe(code);
});

test("an abort leaves the worker to the next call", async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  engine = createEngine({ threads: 1 });
  process.on("worker", note);
  const large = await startLargeCall();
  // However busy the machine is, the task's grace does not run out.
  const timers = vi.spyOn(globalThis, "setTimeout").mockReturnValue(undefined);
  large.controller.abort();
  timers.mockRestore();
  expect(await large.failure).toMatchObject({ name: "AbortError" });
  await expectRoundTrip(truth, 600);
  process.off("worker", note);
  expect(workers).toHaveLength(1);
});

test("a crowd of small calls spills to the workers, and gets the same answers", async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  const baskets = (await rowsOf(await sample(truth, { count: 20 }))).map((row) =>
    [...row.keys()].filter((node) => row[node]),
  );
  process.on("worker", note);
  const alone = [];
  for (const basket of baskets) alone.push(await cofire.suggest(truth, basket, { engine }));
  expect(workers).toEqual([]);
  // Every task now seems to take a millisecond or more.
  let now = performance.now();
  vi.spyOn(performance, "now").mockImplementation(() => now++);
  const crowd = [baskets, baskets, baskets].flat().map((basket) => cofire.suggest(truth, basket, { engine }));
  expect(await Promise.all(crowd)).toEqual([alone, alone, alone].flat());
  process.off("worker", note);
  expect(workers.length).toBeGreaterThan(0);
});
