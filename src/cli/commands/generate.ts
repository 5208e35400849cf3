import { Command } from "commander";
import type { GenerateOptions } from "../../net/generate.js";
import { choice, outputFlag, parseNumber, parseNumbers, seedFlag } from "../flags.js";
import { checkModelOutput } from "../outputs.js";
import { shapeLines, shapeOf } from "../results.js";
import { action, type Result, type Session } from "../session.js";

export const generateCommand: Command = new Command("generate")
  .description("draw a random net")
  .requiredOption("--widths <list>", "nodes per layer from the top down, such as 256,1024", parseNumbers)
  .requiredOption("--degree <list>", "mean children per unit: one number, or one per layer", parseNumbers)
  .requiredOption("--active <count>", "top units that fire in each sample", parseNumber)
  .addOption(
    choice("--weights <kind>", "±1, uniform in [-1, 1], or all 1 (default: signs)", [
      "signs",
      "real",
      "ones",
    ]),
  )
  .addOption(choice("--wiring <kind>", "how children are drawn (default: random)", ["random", "regular"]))
  .addOption(choice("--observed <kind>", "the observed layer (default: threshold)", ["threshold", "linear"]))
  .option(
    "--thresholds <list>",
    "each threshold node draws one of these, such as 0,1,2 (default: 0)",
    parseNumbers,
  )
  .addOption(
    choice("--top <kind>", "--active top units fire exactly, or on average (default: exact)", [
      "exact",
      "independent",
    ]),
  )
  .option("--correlation <chance>", "that a top unit brings on the next one (default: 0)", parseNumber)
  .addOption(outputFlag("the model file to write (.npz)"))
  .addOption(seedFlag())
  .action(action(plant));

async function plant(
  { run, writing }: Session,
  flags: GenerateOptions & { output: string },
): Promise<Result> {
  await checkModelOutput(run, flags.output);
  const { generate } = await import("../../net/generate.js");
  const { saveNet } = await import("../../io/model/save-net.js");
  const net = await generate({ ...flags, ...run });
  await writing(saveNet(net, flags.output, run));
  return { json: shapeOf(net), lines: [...shapeLines(net), `Wrote ${flags.output}.`] };
}
