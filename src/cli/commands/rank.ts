import { Command } from "commander";
import type { Cell, RankOptions } from "../../ask/rank.js";
import type { ReadOptions } from "../../io/index.js";
import { csvCells } from "../csv.js";
import { parseNumber, SAMPLES_HELP } from "../flags.js";
import { withReadFlags } from "../read-flags.js";
import { action, type Result, type Session } from "../session.js";

/** The chances are estimates, good to a digit or two. More digits only keep their order plain. */
const DIGITS = 4;

function rankCommand(name: "suggest" | "audit", description: string, top: string): Command {
  async function rank(
    { run }: Session,
    flags: ReadOptions & RankOptions,
    netPath: string,
    samplesPath: string,
  ): Promise<Result> {
    const { loadNet, readSamples } = await import("../../io/index.js");
    const library = await import("../../ask/rank.js");
    const net = await loadNet(netPath, run);
    const options = { ...flags, ...run };
    const { cells } = await library[name](net, await readSamples(samplesPath, options), options);
    const names = [...new Set(cells.flatMap(({ sampleName, node }) => [sampleName, node]))].filter(
      (text) => typeof text === "string",
    );
    const texts = await csvCells(names);
    return {
      json: cells.values(),
      lines: linesOf(cells, new Map(names.map((text, i) => [text, texts[i]]))),
    };
  }
  return withReadFlags(new Command(name))
    .description(description)
    .argument("<net>", "a model file")
    .argument("<samples>", SAMPLES_HELP)
    .option("--top <count>", top, parseNumber)
    .action(action(rank));
}

function* linesOf(cells: readonly Cell[], texts: ReadonlyMap<Cell["node"], string>): Generator<string> {
  yield "sample,node,probability";
  for (const { sample, sampleName, node, probability } of cells) {
    const who = sampleName === undefined ? sample : texts.get(sampleName);
    yield `${who},${texts.get(node) ?? node},${Number(probability.toPrecision(DIGITS))}`;
  }
}

export const suggestCommand: Command = rankCommand(
  "suggest",
  "list the likeliest nodes that each sample lacks, as CSV",
  "how many for each sample (default: 10)",
);

export const auditCommand: Command = rankCommand(
  "audit",
  "list the least expected ones in the samples, as CSV",
  "how many in all (default: 100)",
);
