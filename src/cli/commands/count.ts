import { Command } from "commander";
import { badInput } from "../../errors.js";
import type { ReadOptions } from "../../io/index.js";
import type { Cofiring, CofiringOptions } from "../../stats/cofiring.js";
import { csvCells } from "../csv.js";
import { parseNumber, SAMPLES_HELP } from "../flags.js";
import { withReadFlags } from "../read-flags.js";
import { action, type Result, type Session } from "../session.js";

export const countCommand: Command = withReadFlags(new Command("count"))
  .description("list the pairs or triples of nodes that fire together, as CSV")
  .argument("<samples>", SAMPLES_HELP)
  .option("--order <size>", "2 for pairs, 3 for triples (default: 2)", parseNumber)
  .option("--min-count <count>", "leave out sets that fire in fewer samples (default: 1)", parseNumber)
  .action(action(count));

async function count({ run }: Session, flags: ReadOptions & CofiringOptions, path: string): Promise<Result> {
  const { readSamples } = await import("../../io/index.js");
  const { countCofiring } = await import("../../stats/cofiring.js");
  const samples = await readSamples(path, { ...flags, ...run });
  if (samples.kind !== "binary")
    throw badInput(samples.name, "has values other than 0 and 1; --binarize turns them into those");
  const sets = await countCofiring(samples, { ...flags, ...run });
  const { labels } = samples;
  const cells = labels && (await csvCells(labels));
  return { json: setsOf(sets, labels), lines: linesOf(sets, cells) };
}

function* setsOf({ order, nodes, counts }: Cofiring, names?: readonly string[]): Generator<object> {
  for (const [set, count] of counts.entries()) {
    yield {
      nodes: Array.from(nodes.subarray(order * set, order * (set + 1)), (node) => names?.[node] ?? node),
      count,
    };
  }
}

function* linesOf({ order, nodes, counts }: Cofiring, cells?: readonly string[]): Generator<string> {
  for (let set = 0; set < counts.length; set++) {
    let line = "";
    for (let i = order * set; i < order * (set + 1); i++) line += `${cells?.[nodes[i]] ?? nodes[i]},`;
    yield line + counts[set];
  }
}
