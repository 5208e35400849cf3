// node bench/workers.js [SWEEP.json]
// Times one sweep with one worker and with two, of one thread each, on a Redis server of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { profile } from "../dist/profile/index.js";

const PROGRAM = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const SWEEP = process.argv[2] ?? {
  family: { widths: [512, 512], degree: 24, wiring: "regular" },
  vary: { active: [4, 8] },
  trials: 32,
  maxSamples: 100_000,
};

const scratch = await mkdtemp(join(tmpdir(), "cofire-workers-"));
const children = [];
try {
  const port = await freePort();
  await start("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""], /ready to accept/i);
  const redis = `redis://127.0.0.1:${port}`;
  const [one, two] = [await timeSweep(redis, 1), await timeSweep(redis, 2)];
  console.log(`two workers are ${(one.seconds / two.seconds).toFixed(2)}× as fast as one`);
  if (one.summary !== two.summary) throw new Error("the two sweeps' results differ");
} finally {
  for (const child of children) child.kill("SIGKILL");
  await rm(scratch, { recursive: true });
}

/** From the first trial handed out to the last file written, with workers that have run nothing yet. */
async function timeSweep(redis, count) {
  const flags = [PROGRAM, "worker", "--redis", redis, "--threads", "1"];
  const workers = await Promise.all(
    Array.from({ length: count }, () => start(process.execPath, flags, /taking trials/)),
  );
  const output = join(scratch, String(count));
  let began;
  await profile(SWEEP, { output, redis, onProgress: () => (began ??= performance.now()) });
  const seconds = (performance.now() - began) / 1000;
  console.log(`${count} × 1 thread: ${seconds.toFixed(1)} s`);
  await Promise.all(workers.map((worker) => worker.kill() && once(worker, "exit")));
  return { seconds, summary: await readFile(join(output, "summary.json"), "utf8") };
}

/** Starts a program, and waits until it prints something that matches `ready`. */
function start(program, flags, ready) {
  const child = spawn(program, flags, { cwd: scratch });
  children.push(child);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error(`${program} ended before it was ready`)));
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => ready.test(text) && resolve(child));
  });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
