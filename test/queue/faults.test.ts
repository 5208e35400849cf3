import { once } from "node:events";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "node:tls";
import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { withoutPasswords } from "../../src/queue/address.js";
import { Dispatcher } from "../../src/queue/dispatcher.js";
import { serveQueue } from "../../src/queue/serve.js";
import { connect } from "../../src/queue/server.js";
import { until } from "../profile/support.js";
import { freePort, noRedis, PASSWORD, startRedis } from "./support.js";

const NEVER = new AbortController().signal;

/** A server with one job waiting on it, and a way to start a worker that doubles numbers. */
async function oneJob({ onTestFinished }, { settings = [], roundMilliseconds = 100 } = {}) {
  const server = await startRedis(...settings);
  const admin = new Redis(server.url).on("error", () => {});
  const warnings = [];
  const options = {
    advice: "try again",
    keepSeconds: 60,
    roundMilliseconds,
    onWarning: (line) => warnings.push(line),
  };
  const dispatcher = await Dispatcher.open(server.url, "q", options);
  const cleanUps = [() => dispatcher.close()];
  onTestFinished(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
    admin.disconnect();
    server.stop();
  });
  const hire = async (url = server.url) => {
    const own = await connect(url, 0);
    const worker = serveQueue(own, "q", { threads: 3, concurrency: 1 }, async (number) => 2 * number);
    cleanUps.push(
      () => worker.on("error", () => {}).close(true),
      () => own.connection.disconnect(),
    );
    await worker.waitUntilReady();
  };
  const ending = dispatcher.run("job", 21, NEVER).catch((error) => error);
  await until(() => admin.exists("bull:q:wait"));
  return { url: server.url, admin, dispatcher, warnings, ending, hire };
}

describe.skipIf(noRedis).concurrent("a job comes to its end", () => {
  test.for([
    ["a flush", (admin) => admin.flushall()],
    ["the eviction of the job", (admin) => admin.del("bull:q:job")],
    ["the eviction of the waiting list", (admin) => admin.del("bull:q:wait")],
    ["a closed connection", (admin) => admin.client("KILL", "TYPE", "normal")],
  ])("after %s", async ([, fault], context) => {
    const { admin, ending, hire } = await oneJob(context);
    await fault(admin);
    await hire();
    expect(await ending).toEqual({ result: 42 });
  });

  test("if its end is never announced", async (context) => {
    const { admin, ending, hire } = await oneJob(context);
    await admin.acl("SETUSER", "default", "-xread");
    await admin.client("KILL", "TYPE", "normal");
    await hire();
    expect(await ending).toEqual({ result: 42 });
  });

  test("on a server that closes idle connections", async (context) => {
    const { dispatcher, ending, hire } = await oneJob(context, {
      settings: ["--timeout", "1"],
      roundMilliseconds: 60_000,
    });
    await new Promise((resolve) => dispatcher.server.connection.once("close", resolve));
    await hire();
    expect(await ending).toEqual({ result: 42 });
  });

  test("or fails, if the server loses it every time", async (context) => {
    const { admin, ending } = await oneJob(context);
    const timer = setInterval(() => admin.flushall(), 20);
    const failure = await ending.finally(() => clearInterval(timer));
    expect(failure.message).toMatch(/keeps losing jobs.*noeviction.*try again$/);
  });

  test("and a worker on another database is no worker", async (context) => {
    const { url, dispatcher, warnings, ending, hire } = await oneJob(context);
    await hire(`${url}/1`);
    await until(() => warnings.length > 0);
    expect(warnings).toEqual([expect.stringMatching(/^waiting for a worker: .* database 0 of 127/)]);
    await hire();
    expect(await ending).toEqual({ result: 42 });
    expect(await until(() => dispatcher.threads)).toBe(3);
  });
});

describe.concurrent("a URL", () => {
  test.for(["rediss", "REDISS"])("with %s: starts TLS, and names the server", async (scheme, context) => {
    const names = [];
    const server = createServer({
      SNICallback: (name, done) => {
        names.push(name);
        done(new Error("no certificate"));
      },
    }).listen(0, "127.0.0.1");
    context.onTestFinished(() => server.close());
    await once(server, "listening");
    const url = `${scheme}://:${PASSWORD}@localhost:${server.address().port}?family=4`;
    await expect(connect(url, 0)).rejects.toThrow("cannot use the Redis server at localhost:");
    expect(names).toEqual(["localhost"]);
  });

  test.skipIf(noRedis)("may have a bare % in its password", async (context) => {
    const { port, stop } = await startRedis("--requirepass", "100%sure%");
    context.onTestFinished(stop);
    for (const password of ["100%sure%", "100%25sure%25"]) {
      const { connection } = await connect(`redis://:${password}@127.0.0.1:${port}`, 0);
      expect(await connection.ping().finally(() => connection.disconnect())).toBe("PONG");
    }
    await expect(connect(`redis://:100%ff@127.0.0.1:${port}`, 0)).rejects.toThrow("percent-encoded");
  });
});

describe.skipIf(noRedis).concurrent("a server is refused at the start", () => {
  test("if it denies INFO", async (context) => {
    const { url, stop } = await startRedis();
    context.onTestFinished(stop);
    const admin = new Redis(url);
    await admin.acl("SETUSER", "default", "-info").finally(() => admin.disconnect());
    await expect(connect(url, 0)).rejects.toThrow("the queue needs the command INFO");
  });

  test("if it is part of a cluster", async (context) => {
    const file = join(tmpdir(), `cofire-nodes-${process.pid}.conf`);
    const cluster = [
      "--cluster-enabled",
      "yes",
      "--cluster-config-file",
      file,
      "--cluster-port",
      await freePort(),
    ];
    const { url, stop } = await startRedis(...cluster);
    context.onTestFinished(() => {
      stop();
      rmSync(file, { force: true });
    });
    await expect(connect(url, 0)).rejects.toThrow("part of a cluster");
  });
});

test.each([
  ["unknown option '--redis=redis://:se@cr et@host:1'", "unknown option '--redis=redis://***@host:1'"],
  ["rediss://me:secret@host: no such file", "rediss://***@host: no such file"],
  ["redis://host?password=secret&db=1", "redis://host?password=***&db=1"],
  ["such as redis://:password@host:6379, with", "such as redis://:password@host:6379, with"],
])("a message keeps no password: %s", (text, shown) => {
  expect(withoutPasswords(text)).toBe(shown);
});
