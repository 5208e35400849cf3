// node bench/shares.js [--units 4096] [--active 16] [--count 800000] [--flip 0] [--workers 1,2]
// One learn with each number of workers, of one thread each: what the shared reading costs every party, per stage.
import { isDeepStrictEqual, parseArgs } from "node:util";
import { Redis } from "ioredis";
import { cpuSeconds } from "../dist/fit/stopwatch.js";
import { generate, learn, score, simulate } from "../dist/index.js";
import { Crew } from "../dist/queue/crew.js";
import { withCluster } from "./cluster.js";

const DEFAULTS = { units: "4096", active: "16", count: "800000", flip: "0", workers: "1,2" };
const { values } = parseArgs({
  options: Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, text]) => [name, { type: "string", default: text }]),
  ),
});
const [units, active, count, flip] = [values.units, values.active, values.count, values.flip].map(Number);
const truth = await generate({ widths: [units, units], degree: 32, active });
const { stream } = Crew.prototype;

const runs = [];
for (const workers of values.workers.split(",").map(Number)) {
  const run = await withCluster(workers, measure);
  const { exact } = (await score(truth, run.net)).layers[0];
  console.log(
    `\n${workers} × 1 thread, ${run.seconds.toFixed(1)} s in all, ${(100 * exact).toFixed(2)}% exact`,
  );
  console.table([...run.stages, run.total].map(rounded));
  runs.push(run);
  if (runs.length === 1) continue;
  console.log(`The shared reading is ${(runs[0].total.seconds / run.total.seconds).toFixed(2)}× as fast.`);
  if (!isDeepStrictEqual(runs[0].net, run.net)) throw new Error("the nets differ");
}

async function measure(redis, workersCpu) {
  const connection = new Redis(redis);
  const meters = async () => {
    const info = await connection.info("all");
    const read = (name) => Number(new RegExp(`${name}(\\d[\\d.]*)`).exec(info)?.[1] ?? 0);
    return {
      seconds: performance.now() / 1000,
      "workers' CPU": await workersCpu(),
      "caller's CPU": cpuSeconds(),
      "server's CPU": read("used_cpu_user:") + read("used_cpu_sys:"),
      "MB to server": read("total_net_input_bytes:") / 1e6,
      "MB from server": read("total_net_output_bytes:") / 1e6,
    };
  };
  const stages = new Map();
  const total = {};
  Crew.prototype.stream = async function* (job, task, input, size) {
    const before = await meters();
    const step = { samples: 0, shares: 0, "MB kept": 0 };
    for await (const part of stream.call(this, job, task, input, size)) {
      step.samples += part.read;
      step.shares++;
      step["MB kept"] += (part.codes.indices.byteLength + part.misses.indices.byteLength) / 1e6;
      yield part;
    }
    for (const [name, value] of Object.entries(await meters())) step[name] = value - before[name];
    if (!stages.has(input.key)) stages.set(input.key, {});
    for (const sums of [stages.get(input.key), total])
      for (const [name, value] of Object.entries(step)) sums[name] = (sums[name] ?? 0) + value;
  };
  const start = performance.now();
  const { net } = await learn(simulate(truth, { count, flip }), { redis }).finally(() =>
    connection.disconnect(),
  );
  return { net, seconds: (performance.now() - start) / 1000, stages: [...stages.values()], total };
}

function rounded(row) {
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(2))]));
}
