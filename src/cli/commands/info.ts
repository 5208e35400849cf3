import { Command } from "commander";
import type { ReadOptions } from "../../io/index.js";
import { type NameList, sampleNamesOf } from "../../matrix/samples.js";
import { SAMPLES_HELP } from "../flags.js";
import { counted, percent, whole } from "../format.js";
import { withReadFlags } from "../read-flags.js";
import { action, type Result, type Session } from "../session.js";

/** Enough to see whether the header and the ids were read as meant. */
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
  const names = sampleNamesOf(samples);
  if (labels) lines.push(`Names: ${firstOf(labels)}`);
  if (names) lines.push(`Sample names: ${firstOf(names)}`);
  return { json: { ...summary, kind, labels, sampleNames: names && each(names) }, lines };
}

function* each(names: NameList, count = names.length): Generator<string> {
  for (let i = 0; i < Math.min(count, names.length); i++) yield names.at(i) as string;
}

/** A name that holds a comma is in quotes, so that a list taken for one item is plain to see. */
function firstOf(names: NameList): string {
  const shown = Array.from(each(names, NAMES_SHOWN), (name) =>
    /^$|[,"]/.test(name) ? JSON.stringify(name) : name,
  );
  return `${shown.join(", ")}${names.length > NAMES_SHOWN ? ", …" : ""}`;
}
