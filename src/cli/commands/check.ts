import { Command } from "commander";
import { badInput, CofireError } from "../../errors.js";
import type { CheckOptions, LayerCheck } from "../../paper/index.js";
import { parseNumber, seedFlag } from "../flags.js";
import { percent, rough, table, whole } from "../format.js";
import { action, type Result, type Session } from "../session.js";

export const checkCommand: Command = new Command("check")
  .description("hold a net against the paper's conditions, and say whether its method should work")
  .argument("<net>", "the model")
  .option(
    "--eta <share>",
    "real weights: give the samples that promise this statistical distance",
    parseNumber,
  )
  .addOption(seedFlag())
  .action(action(check));

async function check({ run }: Session, { seed, eta }: CheckOptions, path: string): Promise<Result> {
  const { loadNet } = await import("../../io/index.js");
  const { checkConditions } = await import("../../paper/check/check.js");
  const result = await checkConditions(await loadNet(path, run), { seed, eta, ...run }).catch((error) => {
    const isAboutNet = error instanceof CofireError && error.code === "BAD_INPUT";
    throw isAboutNet ? badInput(path, error.message.replace(/^the net: /, "")) : error;
  });
  return {
    json: result,
    lines: [
      ...result.layers.map(layerLines).reverse().flat(),
      `The paper's bound asks for about ${whole(result.sampleBound)} samples.`,
      result.verdict.text,
    ],
  };
}

function layerLines({ density, conditions, properties, trial }: LayerCheck, index: number): string[] {
  const trials = [
    trial.pairs !== null && `pairs recover ${percent(trial.pairs)} of the units`,
    trial.triples !== null && `triples recover ${percent(trial.triples)} of the units`,
    `the encoder finds ${percent(trial.encoded)} of the codes`,
  ];
  return [
    `Layer ${index}, with ρ = ${rough(density)}`,
    "",
    ...withText([
      ["condition", "ratio", "the paper needs, as n grows"],
      ...conditions.map(({ name, ratio, statement }) => [name, rough(ratio), statement]),
    ]),
    "",
    ...withText([
      ["property", "met by", "of", "which says"],
      ...properties.map(({ name, share, tested, sampled, of, statement }) => [
        name,
        percent(share),
        `${whole(tested)}${sampled ? " sampled" : ""} ${of}`,
        statement,
      ]),
    ]),
    "",
    `In a trial, ${trials.filter(Boolean).join("; ")}.`,
    "",
  ];
}

/** A table whose last column is running text, and so is aligned on the left. */
function withText(rows: readonly string[][]): string[] {
  return table(rows.map((row) => row.slice(0, -1))).map((line, i) => `${line}  ${rows[i].at(-1)}`);
}
