import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";

/** For `describe.skipIf`. CI installs the server, so there its absence is a failure. */
export const noRedis = spawnSync("redis-server", ["--version"]).status !== 0 && !process.env.CI;

/** A loopback port on which nothing listens. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const PASSWORD = "hunter2-secret";

/** A server of the test's own, which stores nothing. */
export async function startRedis(...settings) {
  const port = await freePort();
  const flags = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", PASSWORD];
  const child = spawn("redis-server", [...flags, ...settings], { cwd: tmpdir() });
  await new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error("redis-server ended")));
    child.stdout.on("data", (text) => /ready to accept/i.test(text) && resolve());
  });
  return { port, url: `redis://:${PASSWORD}@127.0.0.1:${port}`, stop: () => child.kill("SIGKILL") };
}
