import { Command } from "commander";
import type { ReadOptions } from "../../io/index.js";
import { layerFlag, outputFlag, SAMPLES_HELP, withReadFlags } from "../flags.js";
import { checkSamplesOutput } from "../outputs.js";
import { writtenRows } from "../results.js";
import { action, type Result, type Session } from "../session.js";

type Flags = ReadOptions & { output: string; layer?: number; probabilities?: boolean };

export const encodeCommand: Command = withReadFlags(new Command("encode"))
  .description("find the units that are on in each sample")
  .argument("<net>", "a model file")
  .argument("<samples>", SAMPLES_HELP)
  .addOption(layerFlag())
  .option("--probabilities", "write each unit's chance of being on")
  .addOption(outputFlag("the codes to write (.npz, .npy or .csv)"))
  .action(action(encodeFile));

async function encodeFile(
  { run, writing }: Session,
  flags: Flags,
  netPath: string,
  samplesPath: string,
): Promise<Result> {
  checkSamplesOutput(flags.output, netPath, samplesPath);
  const { loadNet, readSamples, writeSamples } = await import("../../io/index.js");
  const { encode } = await import("../../net/encode/encode.js");
  const net = await loadNet(netPath, run);
  const samples = await readSamples(samplesPath, { ...flags, ...run });
  const codes = await encode(net, samples, { ...flags, ...run });
  await writing(writeSamples(codes, flags.output, run));
  return writtenRows(codes, flags.output);
}
