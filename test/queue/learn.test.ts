import { renameSync, statSync, utimesSync } from "node:fs";
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, describe, expect, test } from "vitest";
import {
  createEngine,
  generate,
  learn,
  readSamples,
  sample,
  simulate,
  writeSamples,
} from "../../src/index.js";
import { work } from "../../src/profile/index.js";
import { QUEUES } from "../../src/queue/server.js";
import { workspace } from "../cli/support.js";
import { until } from "../profile/support.js";
import { noRedis, startRedis } from "./support.js";

const { path } = workspace();
const engine = createEngine({ threads: 1 });
afterAll(() => engine.close());

/** Just past the first stage. Noise makes every sample count, so one that is lost or doubled changes the net. */
const drawn = { count: 5800, flip: 0.002 };
const truth = await generate({ widths: [16, 64], degree: 8, active: 2 });
const samples = simulate(truth, drawn);
const { net } = await learn(samples);

/** A server, a view of its queue, and a way to start workers. All of them end with the test. */
async function cluster({ onTestFinished }) {
  const server = await startRedis();
  const connection = new Redis(server.url, { maxRetriesPerRequest: null });
  const queue = new Queue(QUEUES.shares, { connection });
  const stop = new AbortController();
  const workers = [];
  const said = [];
  onTestFinished(async () => {
    stop.abort();
    await Promise.allSettled(workers);
    connection.disconnect();
    server.stop();
  });
  const redis = server.url;
  const hire = () =>
    workers.push(work({ redis, engine, signal: stop.signal, onStatus: (line) => said.push(line) }));
  const queued = () => until(async () => (await queue.getWaitingCount()) >= 6);
  /** The jobs and parcels on the server. */
  const leftovers = () => connection.keys("*-????-????-*");
  return { redis, connection, queue, hire, queued, leftovers, said };
}

describe.skipIf(noRedis).concurrent("learn with workers", () => {
  test("gives the net of one machine from a seed, a file or memory, and leaves nothing behind", async (context) => {
    const { redis, hire, leftovers, said } = await cluster(context);
    hire();
    hire();
    await writeSamples(samples, path("shared.npz"));
    for (const source of [samples, await readSamples(path("shared.npz")), await sample(truth, drawn)]) {
      said.length = 0;
      expect((await learn(source, { redis })).net).toEqual(net);
      expect(said).toContain(`reading ${source.name} for a stage of a learn`);
    }
    expect(await leftovers()).toEqual([]);
  });

  test("does a dead worker's share again, and counts it once", async (context) => {
    const { redis, connection, queue, hire, queued } = await cluster(context);
    const call = learn(samples, { redis });
    await queued();
    // All that the server sees of a killed worker: a claim that is not renewed.
    const dead = new Worker(QUEUES.shares, null, { connection, lockDuration: 1 });
    await dead.getNextJob("claim");
    await dead.close(true);
    expect(await queue.getActiveCount()).toBe(1);
    hire();
    expect((await call).net).toEqual(net);
  });

  test("sends jobs, net and samples again after a flush", async (context) => {
    const { redis, connection, hire, queued } = await cluster(context);
    const call = learn(await sample(truth, drawn), { redis });
    await queued();
    await connection.flushall();
    hire();
    expect((await call).net).toEqual(net);
  });

  test.for([
    ["gone", "cannot be read: no such file or directory"],
    ["other", "is a different file here: its content differs"],
    ["touched", "is a different file here: it was last changed at another time"],
  ])("both sides say so if a worker's file is %s", async ([fault, message], context) => {
    const { redis, hire, queued, said } = await cluster(context);
    const file = path(`${fault}.npy`);
    await writeSamples(samples, file);
    const { mtime } = statSync(file);
    const failure = learn(await readSamples(file), { redis }).catch((error) => error);
    await queued();
    if (fault === "gone") renameSync(file, `${file}.moved`);
    if (fault === "other") await writeSamples(simulate(truth, { ...drawn, seed: 2 }), file);
    if (fault !== "gone") utimesSync(file, 0, fault === "other" ? mtime : 0);
    hire();
    expect(await failure).toMatchObject({
      code: "BAD_INPUT",
      message: expect.stringMatching(`^the worker on .+: ${file}: ${message}`),
    });
    expect(said.join("\n")).toContain(`${file}: ${message}`);
  });

  test("an abort withdraws the shares, and the checkpoint goes on without workers", async (context) => {
    const { redis, queued, leftovers } = await cluster(context);
    const stop = new AbortController();
    const checkpoint = path("checkpoint");
    const failure = learn(samples, { redis, checkpoint, signal: stop.signal }).catch((error) => error);
    await queued();
    expect(await leftovers()).not.toEqual([]);
    stop.abort("enough");
    expect(await failure).toBe("enough");
    expect(await leftovers()).toEqual([]);
    expect((await learn(samples, { checkpoint })).net).toEqual(net);
  });

  test("says so if there was nothing to hand out", async (context) => {
    const { redis } = await cluster(context);
    const warnings = [];
    await learn(simulate(truth, { count: 300 }), { redis, onWarning: (line) => warnings.push(line) });
    expect(warnings).toEqual([expect.stringContaining("the workers had no share")]);
  });
});
