import { Command } from "commander";
import { csvCells } from "../csv.js";
import { parseNumber, SAMPLES_HELP } from "../flags.js";
import { counted } from "../format.js";
import { checkTableOutput } from "../outputs.js";
import { type ReadFlags, withReadFlags } from "../read-flags.js";
import { action, type Result, type Session } from "../session.js";

export const evaluateCommand: Command = withReadFlags(new Command("evaluate"))
  .description("say how likely samples are under a net")
  .argument("<net>", "a model file")
  .argument("<samples>", SAMPLES_HELP)
  .option("-o, --output <file>", "also write each sample's log-likelihood to this CSV file")
  .option(
    "--steps <count>",
    "logistic nets: more annealing steps give a tighter bound (default: 100)",
    parseNumber,
  )
  .action(action(evaluateFile));

const DECIMALS = 3;

async function evaluateFile(
  { run, writing }: Session,
  flags: ReadFlags & { output?: string; steps?: number },
  netPath: string,
  samplesPath: string,
): Promise<Result> {
  const { output } = flags;
  if (output !== undefined) await checkTableOutput(run, output, netPath, samplesPath, flags.labels);
  const { loadNet, readSamples } = await import("../../io/index.js");
  const { writeAtomically } = await import("../../io/atomic.js");
  const { evaluate } = await import("../../ask/evaluate.js");
  const net = await loadNet(netPath, run);
  const options = { ...flags, ...run };
  const { perSample, sampleNames, ...result } = await evaluate(
    net,
    await readSamples(samplesPath, options),
    options,
  );
  const lines = [
    `Mean log-likelihood of ${counted(perSample.length, "sample")}, in nats (higher is better):`,
    `  this net             ${result.logLikelihood.toFixed(DECIMALS)}${result.bound ? ", a lower bound" : ""}`,
    `  independent columns  ${result.independent.toFixed(DECIMALS)}, at the rates that they have in these samples`,
  ];
  if (output !== undefined) {
    await writing(writeAtomically(output, csvOf(perSample, sampleNames), run.signal));
    lines.push(`Wrote each sample's figure to ${output}.`);
  }
  return { json: { samples: perSample.length, ...result }, lines };
}

/** Rows that are formatted at a time. */
const ROWS_PER_STEP = 2 ** 12;

async function* csvOf(values: Float64Array, names?: readonly string[]): AsyncGenerator<string> {
  yield "sample,logLikelihood\n";
  for (let start = 0; start < values.length; start += ROWS_PER_STEP) {
    const part = values.subarray(start, start + ROWS_PER_STEP);
    const cells = names && (await csvCells(names.slice(start, start + ROWS_PER_STEP)));
    yield Array.from(part, (value, i) => `${cells?.[i] ?? start + i},${value.toFixed(DECIMALS)}\n`).join("");
  }
}
