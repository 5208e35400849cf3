import { Command } from "commander";
import { action, type Result, type Session } from "../session.js";
import { complain } from "../terminal.js";

export const workerCommand: Command = new Command("worker")
  .description("do the work that `learn --redis` and `profile --redis` hand out, until stopped")
  .requiredOption("--redis <url>", "the Redis server, such as redis://:password@host:6379")
  .action(action(serve));

async function serve({ run, writing }: Session, { redis }: { redis: string }): Promise<Result> {
  const { work } = await import("../../profile/work.js");
  const call = work({ redis, engine: run.engine, signal: run.signal, onStatus: complain });
  await writing(call);
  return call;
}
