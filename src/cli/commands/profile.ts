import { join } from "node:path";
import { Command } from "commander";
import { table } from "../format.js";
import { type PluginFlags, pluginsOf, withPluginFlags } from "../plugins.js";
import { action, type Result, type Session } from "../session.js";

export const profileCommand: Command = withPluginFlags(new Command("profile"))
  .description("measure how many samples a family of nets needs")
  .argument("<sweep>", "a JSON file: the family, the values to vary, and what counts as success")
  .requiredOption("-o, --output <folder>", "where the results go; the trials that it holds are not run again")
  .option("--redis <url>", "hand the trials to the workers of this Redis server")
  .action(action(runSweep));

async function runSweep(
  { run, writing }: Session,
  { output, redis, ...flags }: { output: string; redis?: string } & PluginFlags,
  path: string,
): Promise<Result> {
  const { profile } = await import("../../profile/profile.js");
  const { exponentRows, failureLines, layerRows, pointRows } = await import("../../profile/output/words.js");
  const call = profile(path, { output, redis, ...pluginsOf(flags), ...run });
  await writing(call);
  const summary = await call;
  for (const line of failureLines(summary)) run.onWarning(line);
  return {
    json: summary,
    lines: [
      ...[pointRows(summary), layerRows(summary), exponentRows(summary.exponents)]
        .filter((rows) => rows.length > 1)
        .flatMap((rows) => [...table(rows), ""]),
      `Wrote ${join(output, "index.html")}, with the tables and charts beside it.`,
    ],
  };
}
