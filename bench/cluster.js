// A Redis server and workers of one thread each, as processes on this machine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const TELL_CPU = 'data:text/javascript,process.on("message", () => process.send(process.cpuUsage()))';

/** Calls `work` with the server's URL and a function that gives the workers' processor seconds so far. */
export async function withCluster(count, work) {
  const children = [];
  /** Starts a program, and waits until it prints something that matches `ready`. */
  const start = (program, flags, ready) => {
    const child = spawn(program, flags, { cwd: tmpdir(), stdio: ["ignore", "pipe", "pipe", "ipc"] });
    children.push(child);
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("exit", () => reject(new Error(`${program} ended before it was ready`)));
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (text) => ready.test(text) && resolve(child));
    });
  };
  try {
    const port = await freePort();
    await start("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""], /ready to accept/i);
    const redis = `redis://127.0.0.1:${port}`;
    const flags = ["--import", TELL_CPU, PROGRAM, "worker", "--redis", redis, "--threads", "1"];
    const workers = await Promise.all(
      Array.from({ length: count }, () => start(process.execPath, flags, /taking trials/)),
    );
    return await work(redis, async () => {
      const replies = await Promise.all(
        workers.map((worker) => worker.send("cpu") && once(worker, "message")),
      );
      return replies.reduce((sum, [{ user, system }]) => sum + (user + system) / 1e6, 0);
    });
  } finally {
    for (const child of children) child.kill("SIGKILL");
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
