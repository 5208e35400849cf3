import { Command } from "commander";
import type { Cell, Suggestion, SuggestOptions } from "../../ask/rank.js";
import type { ReadOptions } from "../../io/index.js";
import { badOption } from "../../options.js";
import { csvCells } from "../csv.js";
import { choice, parseNumber, SAMPLES_HELP } from "../flags.js";
import { withReadFlags } from "../read-flags.js";
import { action, type Result, type Session } from "../session.js";

/** The chances are estimates, good to a digit or two. More digits only keep their order plain. */
const DIGITS = 4;

function rankCommand(name: "suggest" | "audit", description: string, top: string): Command {
  async function rank(
    { run }: Session,
    flags: ReadOptions & SuggestOptions,
    netPath: string,
    samplesPath: string,
  ): Promise<Result> {
    const { loadNet, readSamples } = await import("../../io/index.js");
    const library = await import("../../ask/rank.js");
    const net = await loadNet(netPath, run);
    const exclude = await namesIn("exclude", flags.exclude);
    const options = { ...flags, ...run, exclude, among: await namesIn("among", flags.among) };
    const { cells } = await library[name](net, await readSamples(samplesPath, options), options);
    return { json: cells.values(), lines: linesOf(cells, await textsOf(cells), flags.by === "lift") };
  }
  return withReadFlags(new Command(name))
    .description(description)
    .argument("<net>", "a model file")
    .argument("<samples>", SAMPLES_HELP)
    .option("--top <count>", top, parseNumber)
    .action(action(rank));
}

function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** The names that a flag lists as CSV, so that one with a comma in it can be quoted. */
async function namesIn(flag: string, lists: SuggestOptions["among"]): Promise<string[] | undefined> {
  if (lists === undefined) return undefined;
  const { parse } = await import("csv-parse/sync");
  try {
    return parse(lists.join("\n"), { relax_column_count: true, relax_quotes: true, ltrim: true }).flat();
  } catch {
    throw badOption(flag, "names with commas between them, and every quote closed", lists.join(","));
  }
}

/** Each name in the cells, as it is printed. */
async function textsOf(cells: readonly Cell[]): Promise<Map<unknown, string>> {
  const distinct = new Set<Cell["node"] | undefined>();
  for (const { sampleName, node } of cells) distinct.add(sampleName).add(node);
  const names = [...distinct].filter((name) => typeof name === "string");
  const texts = await csvCells(names);
  return new Map(names.map((name, i) => [name, texts[i]]));
}

function* linesOf(cells: readonly Cell[], texts: Map<unknown, string>, withLift: boolean): Generator<string> {
  const figures = withLift ? (["probability", "lift"] as const) : (["probability"] as const);
  yield `sample,node,${figures}`;
  for (const cell of cells as readonly Suggestion[]) {
    const values = figures.map((figure) => Number(cell[figure].toPrecision(DIGITS)));
    yield `${texts.get(cell.sampleName) ?? cell.sample},${texts.get(cell.node) ?? cell.node},${values}`;
  }
}

export const suggestCommand: Command = rankCommand(
  "suggest",
  "list the likeliest nodes that each sample lacks, as CSV",
  "how many for each sample (default: 10)",
)
  .addOption(
    choice("--by <figure>", "lift is the probability over the node's own rate (default: probability)", [
      "probability",
      "lift",
    ]),
  )
  .option("--exclude <names>", "never suggest these, such as milk,bread", collect)
  .option("--among <names>", "suggest only these", collect);

export const auditCommand: Command = rankCommand(
  "audit",
  "list the least expected ones in the samples, as CSV",
  "how many in all (default: 100)",
);
