import { Command } from "commander";
import { type PluginFlags, pluginsOf, withPluginFlags } from "../plugins.js";
import { action, type Result, type Session } from "../session.js";
import { complain } from "../terminal.js";

export const workerCommand: Command = withPluginFlags(new Command("worker"))
  .description("do the work that `learn --redis` and `profile --redis` hand out, until stopped")
  .requiredOption("--redis <url>", "the Redis server, such as redis://:password@host:6379")
  .action(action(serve));

async function serve(
  { run, writing }: Session,
  { redis, ...flags }: { redis: string } & PluginFlags,
): Promise<Result> {
  const { work } = await import("../../profile/work.js");
  const call = work({
    redis,
    ...pluginsOf(flags),
    engine: run.engine,
    signal: run.signal,
    onStatus: complain,
  });
  await writing(call);
  return call;
}
