import { fork } from "node:child_process";
import { once } from "node:events";
import type { Reply } from "../engine/serve.js";
import { CofireError } from "../errors.js";
import { packageFile } from "../version.js";
import type { Measurements } from "./child.js";

const CHILD_URL = packageFile("dist/bench/child.js");

/** Takes a measurement in a process of its own, so that no earlier one has warmed it up or filled its memory. */
export async function isolated<Kind extends keyof Measurements>(
  kind: Kind,
  input: Parameters<Measurements[Kind]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Measurements[Kind]>>> {
  signal?.throwIfAborted();
  const child = fork(CHILD_URL, { execArgv: [], serialization: "advanced", signal, killSignal: "SIGKILL" });
  let reply: Reply | undefined;
  child.once("message", (message) => {
    reply = message as Reply;
    child.disconnect();
  });
  child.send({ kind, input });
  const [code, killedBy] = await once(child, "exit").finally(() => signal?.throwIfAborted());
  if (reply === undefined) {
    const cause =
      killedBy === "SIGKILL" ? "was killed, perhaps for lack of memory" : `ended with ${killedBy ?? code}`;
    throw new CofireError("WORKER_FAILED", `the process of a measurement ${cause}`);
  }
  if ("code" in reply) throw new CofireError(reply.code, reply.message);
  return reply.output as never;
}
