import { join } from "node:path";
import { Command } from "commander";
import { table } from "../format.js";
import { action, type Result, type Session } from "../session.js";

export const profileCommand: Command = new Command("profile")
  .description("measure how many samples a family of nets needs")
  .argument("<sweep>", "a JSON file: the family, the values to vary, and what counts as success")
  .requiredOption("-o, --output <folder>", "where the results go; an unfinished sweep in it goes on")
  .option("--redis <url>", "hand the trials to the workers of this Redis server")
  .action(action(runSweep));

async function runSweep(
  { run, writing }: Session,
  { output, redis }: { output: string; redis?: string },
  path: string,
): Promise<Result> {
  const { profile } = await import("../../profile/profile.js");
  const { exponentRows, failureLines, pointRows } = await import("../../profile/output/words.js");
  const call = profile(path, { output, redis, ...run });
  await writing(call);
  const summary = await call;
  for (const line of failureLines(summary)) run.onWarning(line);
  return {
    json: summary,
    lines: [
      ...table(pointRows(summary)),
      ...(summary.exponents.length > 0 ? ["", ...table(exponentRows(summary.exponents))] : []),
      "",
      `Wrote ${join(output, "index.html")}, with the tables and charts beside it.`,
    ],
  };
}
