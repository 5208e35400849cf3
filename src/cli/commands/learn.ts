import { Command } from "commander";
import type { Progress } from "../../engine/job.js";
import { CofireError, formatBytes } from "../../errors.js";
import type { Learned, LearnOptions } from "../../learn/learn.js";
import type { Samples } from "../../matrix/samples.js";
import type { SimulateOptions } from "../../net/simulate.js";
import type { LayerwiseOptions } from "../../paper/index.js";
import { changeSentences } from "../../report/changes.js";
import {
  choice,
  outputFlag,
  parseNumber,
  parseNumbers,
  SAMPLES_HELP,
  seedFlag,
  withNoiseFlags,
} from "../flags.js";
import { counted, rough } from "../format.js";
import { checkModelOutput } from "../outputs.js";
import { READ_OPTIONS, type ReadFlags, withReadFlags } from "../read-flags.js";
import { reportLines, verdictLines } from "../results.js";
import { action, type Result, type Session } from "../session.js";
import { complain } from "../terminal.js";

interface Flags extends Omit<LearnOptions, "from">, ReadFlags, SimulateOptions, LayerwiseOptions {
  output: string;
  from?: string;
  method?: "default" | "paper";
  exact?: boolean;
  verbose?: boolean;
  simulate?: string;
}

export const learnCommand: Command = withNoiseFlags(
  withReadFlags(new Command("learn"))
    .description("learn a net from its samples")
    .argument("[samples]", SAMPLES_HELP)
    .option(
      "--depth <layers>",
      "learn at most this many layers (default: as many as the samples show)",
      parseNumber,
    )
    .addOption(
      choice("--weights <kind>", "the edges allowed (default: as the samples show)", [
        "signs",
        "real",
        "ones",
      ]),
    )
    .option("--exact", "add units until every sample is reproduced")
    .option("--soft", "fit logistic layers, which suit real tables of 0 and 1")
    .option("--units <count>", "with --soft: at most this many units in layer 0", parseNumber)
    .option("--from <net>", "go on from this model, keeping its units' numbers and names")
    .addOption(outputFlag("the model file to write (.npz)"))
    .option("--verbose", "print each turn of the learner to standard error")
    .option("--simulate <net>", "draw the samples from this model as they are needed")
    .option("--count <number>", "how many samples to simulate", parseNumber)
    .option("--checkpoint <folder>", "save each stage here; the same command goes on from there")
    .option("--redis <url>", "hand the later stages' samples to the workers of this Redis server"),
)
  .addOption(choice("--method <name>", "cofire's own learner, or the paper as printed", ["default", "paper"]))
  .option("--widths <list>", "paper: nodes per layer from the top down, such as 256,1024", parseNumbers)
  .option("--degree <list>", "paper: mean children per unit, as one number or one per layer", parseNumbers)
  .option("--active <count>", "paper: top units that fire in each sample", parseNumber)
  .option("--order <size>", "paper: correlate this many nodes at a time, 2 to 6 (default: 3)", parseNumber)
  .option(
    "--eta <share>",
    "paper, real weights: test that the net errs on at most this share of inputs",
    parseNumber,
  )
  .addOption(
    choice("--linear-encoder <kind>", "paper: what encodes a linear layer (default: autoencoder)", [
      "autoencoder",
      "partial",
    ]),
  )
  .addOption(seedFlag())
  .action(action(learnNet));

async function learnNet(session: Session, flags: Flags, path?: string): Promise<Result> {
  const { run, writing } = session;
  const { output } = flags;
  await checkModelOutput(run, output, path, flags.simulate, flags.labels);
  const learn = await chooseLearner(flags);
  const { loadNet, saveNet } = await import("../../io/index.js");
  const from = flags.from === undefined ? undefined : await loadNet(flags.from, run);
  const samples = await openSamples(session, flags, path);
  const call = learn(samples, {
    ...flags,
    ...run,
    from,
    ...(flags.verbose && { onProgress: turnPrinter() }),
  });
  if (flags.checkpoint !== undefined || flags.redis !== undefined) await writing(call);
  const { net, report } = await call;
  await writing(saveNet(net, output, run));
  const seconds = Object.values(report.seconds).reduce((sum, phase) => sum + phase, 0);
  const cost = `${rough(seconds)} s and ${formatBytes(report.peakMemory)}`;
  return {
    json: report,
    lines: [
      ...verdictLines(report),
      ...reportLines(report),
      ...changeSentences(net),
      `Learned from ${counted(report.samples, "sample")} in ${cost}. Wrote ${output}.`,
    ],
  };
}

/** Takes the place of the progress bar. */
function turnPrinter(): (progress: Progress) => void {
  let last: Progress["turn"];
  return ({ turn }) => {
    if (turn === undefined || turn === last) return;
    last = turn;
    const { step, samples, cost, units } = turn;
    complain(
      `${step}: ${counted(samples, "sample")}, ${cost.toFixed(2)} nats each, units ${units.join(" ") || 0}`,
    );
  };
}

async function chooseLearner(
  flags: Flags,
): Promise<(samples: Samples, options: LearnOptions & LayerwiseOptions) => Promise<Learned>> {
  if (flags.method !== "paper") {
    refuse(flags, ["widths", "degree", "active", "order", "eta", "linearEncoder"], "needs --method paper");
    return (await import("../../learn/learn.js")).learn;
  }
  refuse(
    flags,
    ["depth", "exact", "soft", "units", "from", "checkpoint", "redis", "verbose"],
    "is not for --method paper",
  );
  const missing = (["widths", "degree", "active"] as const).find((name) => flags[name] === undefined);
  if (missing !== undefined) throw new CofireError("BAD_OPTION", `--method paper needs --${missing}`);
  return (await import("../../paper/layerwise.js")).learnLayerwise;
}

async function openSamples({ run }: Session, flags: Flags, path?: string): Promise<Samples> {
  const { loadNet, readSamples } = await import("../../io/index.js");
  if (path !== undefined && flags.simulate === undefined) {
    refuse(flags, ["count", "drop", "flip", "noise"], "needs --simulate");
    return readSamples(path, { ...flags, ...run });
  }
  if (path === undefined && flags.simulate !== undefined) {
    refuse(flags, READ_OPTIONS, "is for a file of samples, not for --simulate");
    const { simulate } = await import("../../net/simulate.js");
    return simulate(await loadNet(flags.simulate, run), flags);
  }
  throw new CofireError("BAD_OPTION", "give either a file of samples or --simulate");
}

function refuse(flags: Flags, names: readonly (keyof Flags)[], reason: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given !== undefined) throw new CofireError("BAD_OPTION", `${given} ${reason}`);
}
