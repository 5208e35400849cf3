import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { createEngine } from "../../src/index.js";
import { profile, work } from "../../src/profile/index.js";
import { QUEUES } from "../../src/queue/server.js";
import { workspace } from "../cli/support.js";
import { ALL_OF_SMALL, recorded, SMALL, until } from "../profile/support.js";
import { freePort, noRedis, PASSWORD, startRedis } from "./support.js";

const { path, start, run, read, write } = workspace();
write("sweep.json", JSON.stringify(SMALL));

if (noRedis) console.warn("redis-server is not on the PATH, so the tests of the queue are skipped");

/** A server, a view of its queue, and a way to start commands against it. All of them end with the test. */
async function cluster(onTestFinished) {
  const server = await startRedis();
  const connection = new Redis(server.url).on("error", () => {});
  const queue = new Queue(QUEUES.trials, { connection }).on("error", () => {});
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill("SIGKILL");
    connection.disconnect();
    server.stop();
  });
  const launch = (line) => {
    const started = start(`${line} --redis ${server.url} --threads 1`);
    children.push(started.child);
    return started;
  };
  return { server, queue, launch };
}

describe.skipIf(noRedis).concurrent("with a server", () => {
  test("a killed worker's trial is run again, and the results are those of one machine", async (context) => {
    const { queue, launch } = await cluster(context.onTestFinished);
    const sweep = launch("profile sweep.json -o queued");
    await until(async () => (await queue.getWaitingCount()) === 8);
    for (const { data } of await queue.getWaiting()) expect(JSON.stringify(data).length).toBeLessThan(300);

    const doomed = launch("worker");
    await until(async () => (await queue.getActiveCount()) === 1);
    doomed.child.kill("SIGKILL");
    await doomed.ended;
    expect(await queue.getActiveCount()).toBe(1);
    launch("worker");

    await profile(SMALL, { output: path("local") });
    expect((await sweep.ended).code).toBe(0);
    expect(recorded(path("queued")).sort()).toEqual(ALL_OF_SMALL);
    expect(read("queued/summary.json").toString()).toBe(read("local/summary.json").toString());
    expect(await queue.getJobCountByTypes("waiting", "active", "completed", "failed")).toBe(0);
  });

  test("Ctrl-C hands a worker's trial back, and withdraws a sweep's", async (context) => {
    const { queue, launch } = await cluster(context.onTestFinished);
    const sweep = launch("profile sweep.json -o stopped");
    const worker = launch("worker");
    await until(async () => (await queue.getActiveCount()) === 1);
    worker.child.kill("SIGINT");
    expect(await worker.ended).toMatchObject({
      code: "SIGINT",
      stderr: expect.not.stringContaining(PASSWORD),
    });
    expect(await queue.getActiveCount()).toBe(0);
    expect(await queue.getWaitingCount()).toBeGreaterThan(0);
    sweep.child.kill("SIGINT");
    expect((await sweep.ended).code).toBe("SIGINT");
    expect(await queue.getWaitingCount()).toBe(0);
  });

  test("a killed sweep collects what the workers did without it", async (context) => {
    const { queue, launch } = await cluster(context.onTestFinished);
    const killed = launch("profile sweep.json -o orphaned");
    await until(async () => (await queue.getWaitingCount()) === 8);
    killed.child.kill("SIGKILL");
    const worker = launch("worker");
    await until(async () => (await queue.getCompletedCount()) === 8);
    worker.child.kill("SIGKILL");
    expect((await launch("profile sweep.json -o orphaned").ended).code).toBe(0);
    expect(recorded(path("orphaned"))).toHaveLength(8);
  });

  test("a worker runs the learners that it was started with, and none that a job brings", async (context) => {
    const { server, queue } = await cluster(context.onTestFinished);
    const empty = `{ layers: [{ activation: "threshold", units: 0, nodes: 128, indptr: new Int32Array(1),
      indices: new Int32Array(), weights: new Float32Array() }], topActive: null }`;
    write("mine.mjs", `export default () => (${empty});`);
    write("copy.mjs", read("mine.mjs"));
    write(
      "other.mjs",
      `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(path("ran"))}, "");`,
    );
    const stop = new AbortController();
    const statuses = [[], []];
    const workers = ["other.mjs", "copy.mjs"].map((file, i) =>
      work({
        redis: server.url,
        learners: { mine: path(file) },
        engine: createEngine({ threads: 1 }),
        signal: stop.signal,
        onStatus: (status) => statuses[i].push(status),
      }).catch(() => {}),
    );
    const sweep = { ...SMALL, vary: { active: [2], method: ["mine"] }, samples: [50] };
    const learners = { mine: path("mine.mjs") };
    const { points } = await profile(sweep, { output: path("own"), redis: server.url, learners });
    expect(points).toMatchObject([{ trials: 4, succeeded: 0 }]);
    expect(statuses.map((all) => all.filter((status) => status.includes("method mine")).length)).toEqual([
      0, 4,
    ]);

    const trial = {
      seed: 1,
      success: "edges",
      maxSamples: 50,
      sources: { method: { module: path("other.mjs") } },
    };
    for (const method of [path("other.mjs"), "mine"]) {
      const { id } = await queue.add("job", { ...trial, settings: { ...SMALL.family, active: 2, method } });
      await until(async () => (await queue.getJobState(id)) === "completed");
      expect((await queue.getJob(id)).returnvalue.error).toContain("refused a job");
    }
    expect(existsSync(path("ran"))).toBe(false);
    stop.abort();
    await Promise.all(workers);
  });

  test("a wrong password and a lost server each end the sweep with one line", async (context) => {
    const { server, queue, launch } = await cluster(context.onTestFinished);
    const refused = await run(
      `profile sweep.json -o lost --redis ${server.url.replace(PASSWORD, "mistyped")}`,
    );
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^cofire: cannot use .*WRONGPASS.*\n$/),
    });
    expect(refused.stderr).not.toContain("mistyped");

    const sweep = launch("profile sweep.json -o lost");
    await until(async () => (await queue.getWaitingCount()) === 8);
    server.stop();
    const { code, stderr } = await sweep.ended;
    expect([code, stderr]).toEqual([1, expect.stringMatching(/run the sweep again to go on\n$/)]);
  });
});

describe.concurrent("without a server", () => {
  test.each(["worker", "profile sweep.json -o none"])(
    "%s names the address, and not the password",
    async (line) => {
      const address = `127.0.0.1:${await freePort()}`;
      expect(await run(`${line} --redis redis://:${PASSWORD}@${address}`)).toEqual({
        code: 1,
        stdout: "",
        stderr: `cofire: cannot use the Redis server at ${address}: connect ECONNREFUSED ${address}\n`,
      });
    },
  );

  test("a port that never answers is given up", async ({ onTestFinished }) => {
    const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
    onTestFinished(() => silent.close());
    await once(silent, "listening");
    const redis = `redis://127.0.0.1:${silent.address().port}`;
    await expect(profile(SMALL, { output: path("none"), redis })).rejects.toThrow("no answer in 5 s");
  });

  test("a URL that can't be read is not repeated", async () => {
    const { code, stderr } = await run(`worker --redis redis://:${PASSWORD}/x@127.0.0.1:${await freePort()}`);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--redis must be a URL")]);
    expect(stderr).not.toContain(PASSWORD);
  });
});
