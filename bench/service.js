/*
 * What a service feels: event-loop stalls during large jobs, memory over many calls, the latency of encoding one
 * sample, and many calls at once. Run `node bench/service.js [stalls] [memory] [latency] [load]` after a build.
 */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as cofire from "../dist/index.js";

const { createEngine, decode, encode, generate, learn, loadNet, readSamples, sample, saveNet, score } =
  cofire;
const engine = createEngine();
const SMALL = { widths: [1024, 1024], degree: 32, active: 4 };
const rounded = (value) => Number(value.toPrecision(3));

/** Runs `call`, and finds the longest wait of a 1 ms timer and the phase that was last reported before it. */
async function longestStall(call) {
  const worst = { "longest stall (ms)": 0, after: "" };
  let phase = "";
  let last = performance.now();
  const tick = () => {
    const stall = rounded(performance.now() - last);
    if (stall > worst["longest stall (ms)"])
      Object.assign(worst, { "longest stall (ms)": stall, after: phase });
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  const onProgress = (progress) => {
    phase = progress.phase;
  };
  const result = await call({ engine, onProgress });
  tick();
  clearInterval(timer);
  return { result, worst };
}

async function stalls() {
  const folder = mkdtempSync(join(tmpdir(), "cofire-bench-"));
  const file = join(folder, "samples.npz");
  const rows = {};
  const step = async (name, call) => {
    const { result, worst } = await longestStall(call);
    rows[name] = worst;
    return result;
  };
  try {
    const truth = await step("generate", (run) =>
      generate({ widths: [4096, 4096], degree: 32, active: 8, ...run }),
    );
    const drawn = await step("sample", (run) => sample(truth, { count: 200_000, ...run }));
    await step("writeSamples", (run) => cofire.writeSamples(drawn, file, run));
    const samples = await step("readSamples", (run) => readSamples(file, run));
    const { net } = await step("learn", (run) => learn(samples, run));
    const bytes = await step("saveNet", (run) => saveNet(net, undefined, run));
    await step("loadNet", (run) => loadNet(bytes, run));
    const codes = await step("encode", (run) => encode(net, samples, run));
    await step("decode", (run) => decode(net, codes, run));
    await step("score", (run) => score(truth, net, run));
  } finally {
    rmSync(folder, { recursive: true });
  }
  console.table(rows);
}

async function memory() {
  const truth = await generate(SMALL);
  const tiny = await generate({ widths: [16, 128], degree: 16, active: 2 });
  const { signal } = new AbortController();
  const run = { engine, signal };
  const calls = {
    "sample and encode": async (seed) =>
      encode(truth, await sample(truth, { count: 2000, seed, ...run }), run),
    "sample and learn": async (seed) => learn(await sample(tiny, { count: 500, seed, ...run }), run),
  };
  const rows = {};
  for (const [name, call] of Object.entries(calls)) {
    rows[name] = {};
    for (let count = 1; count <= 500; count++) {
      await call(count);
      if (count % 100 === 0)
        rows[name][`MiB after ${count}`] = Math.round(process.memoryUsage.rss() / 2 ** 20);
    }
  }
  console.table(rows);
}

/** A model as a service holds it, and a sample of it as a request brings it. */
async function served(shape) {
  const net = await loadNet(await saveNet(await generate(shape)));
  const { value } = await cofire.batches(await sample(net, { count: 1 })).next();
  return { net, request: value.layout === "sparse" ? value : [value.values] };
}

async function latency() {
  const small = await served(SMALL);
  const medium = await served({ widths: [4096, 4096], degree: 32, active: 8 });
  const cases = {
    "1,024 units": [small],
    "4,096 units": [medium],
    "both in turn": [small, medium],
    "32,768 units": [await served({ widths: [32_768, 32_768], degree: 32, active: 16 })],
    linear: [await served({ ...SMALL, observed: "linear" })],
  };
  const rows = {};
  for (const [name, models] of Object.entries(cases)) {
    const times = new Float64Array(2000);
    for (let i = 0; i < times.length; i++) {
      const { net, request } = models[i % models.length];
      const start = performance.now();
      await encode(net, await cofire.toSamples(request), { engine });
      times[i] = performance.now() - start;
    }
    const first = rounded(times[0]);
    times.sort();
    rows[name] = {
      "first (ms)": first,
      "median (ms)": rounded(times[1000]),
      "99% (ms)": rounded(times[1980]),
    };
  }
  console.table(rows);
}

/** Runs `count` calls, all at once or each after the last, on an engine that has served a few such before. */
async function underLoad(call, { count, threads, together = true }) {
  const own = createEngine({ threads });
  const timed = async (start = performance.now()) => {
    await call({ engine: own });
    return performance.now() - start;
  };
  const atOnce = (length, start = performance.now()) =>
    Promise.all(Array.from({ length }, () => timed(start)));
  const inTurn = async (length, start) => {
    const times = [];
    while (times.length < length) times.push(await timed(start));
    return times;
  };
  await atOnce(Math.min(count, 30));
  const alone = (await inTurn(5)).sort((a, b) => a - b)[2];
  const { result, worst } = await longestStall(() => (together ? atOnce : inTurn)(count, performance.now()));
  await own.close();
  const ends = result.sort((a, b) => a - b).map(rounded);
  return {
    "alone (ms)": rounded(alone),
    "first ends": ends[0],
    "half end": ends[count >> 1],
    "last ends": ends.at(-1),
    "longest stall": worst["longest stall (ms)"],
  };
}

/** The time of a call, and of the same call straight after another was aborted. */
async function afterAbort(call) {
  const own = createEngine({ threads: 1 });
  const times = { "alone (ms)": [], "after an abort": [] };
  for (let round = 0; round < 7; round++) {
    for (const [name, list] of Object.entries(times)) {
      if (name === "after an abort")
        await call({ engine: own, signal: AbortSignal.timeout(5) }).catch(() => {});
      const start = performance.now();
      await call({ engine: own });
      list.push(performance.now() - start);
    }
  }
  await own.close();
  return Object.fromEntries(
    Object.entries(times).map(([name, list]) => [name, rounded(list.sort((a, b) => a - b)[3])]),
  );
}

async function load() {
  const { net, request } = await served(SMALL);
  const basket = Array.from(request.indices);
  const [few, many] = await Promise.all([100, 5000].map((count) => sample(net, { count })));
  const tiny = await sample(await generate({ widths: [64, 256], degree: 16, active: 2 }), { count: 3000 });
  const one = await cofire.toSamples(request);
  const cases = {
    "encode 1 sample, 2,000 in turn": [(run) => encode(net, one, run), { count: 2000, together: false }],
    "suggest for a basket, 2,000 in turn": [
      (run) => cofire.suggest(net, basket, run),
      { count: 2000, together: false },
    ],
    "suggest for a basket, 200 at once": [(run) => cofire.suggest(net, basket, run), { count: 200 }],
    "the same on 1 thread": [(run) => cofire.suggest(net, basket, run), { count: 200, threads: 1 }],
    "suggest for 100 samples, 5 in turn": [
      (run) => cofire.suggest(net, few, run),
      { count: 5, together: false },
    ],
    "those on 1 thread": [(run) => cofire.suggest(net, few, run), { count: 5, together: false, threads: 1 }],
    "encode 5,000 samples, 200 at once": [(run) => encode(net, many, run), { count: 200 }],
    "learn 64 units, 50 at once": [(run) => learn(tiny, run), { count: 50 }],
  };
  const rows = {};
  for (const [name, [call, shape]] of Object.entries(cases)) rows[name] = await underLoad(call, shape);
  console.table(rows);
  console.table({ "encode 5,000 samples": await afterAbort((run) => encode(net, many, run)) });
}

const suites = { stalls, memory, latency, load };
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(suites)) await suites[name]();
await engine.close();
