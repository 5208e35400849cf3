import { Command } from "commander";
import type { ReadOptions } from "../../io/index.js";
import { SAMPLES_HELP, withReadFlags } from "../flags.js";
import { counted, percent, whole } from "../format.js";
import { action, type Result, type Session } from "../session.js";

/** Enough to see whether the header was read as meant. */
const NAMES_SHOWN = 8;

export const infoCommand: Command = withReadFlags(new Command("info"))
  .description("say how a file of samples is read")
  .argument("<samples>", SAMPLES_HELP)
  .action(action(inspect));

async function inspect({ run }: Session, flags: ReadOptions, path: string): Promise<Result> {
  const { readSamples } = await import("../../io/index.js");
  const { summarize } = await import("../../stats/summary.js");
  const samples = await readSamples(path, { ...flags, ...run });
  const summary = await summarize(samples, run);
  const { name, kind, labels } = samples;
  const { rows, columns, nonZeros, sum } = summary;
  const lines = [
    `${name}: ${counted(rows, "sample")} of ${counted(columns, "node")}, with ${kind} values`,
    `Not zero: ${whole(nonZeros)} (${percent(nonZeros / Math.max(1, rows * columns))}), with a sum of ${sum}`,
  ];
  if (labels)
    lines.push(`Names: ${labels.slice(0, NAMES_SHOWN).join(", ")}${columns > NAMES_SHOWN ? ", …" : ""}`);
  return { json: { ...summary, kind, labels }, lines };
}
