import { Command } from "commander";
import { layerFlag, outputFlag, SAMPLES_HELP } from "../flags.js";
import { checkNamesOutput, checkSamplesOutput } from "../outputs.js";
import { type ReadFlags, sampleNamesFlag, withReadFlags } from "../read-flags.js";
import { writtenRows } from "../results.js";
import { action, type Result, type Session } from "../session.js";

type Flags = ReadFlags & { output: string; layer?: number; sampleNames?: boolean; probabilities?: boolean };

export const encodeCommand: Command = withReadFlags(new Command("encode"))
  .description("find the units that are on in each sample")
  .argument("<net>", "a model file")
  .argument("<samples>", SAMPLES_HELP)
  .addOption(layerFlag())
  .option("--probabilities", "write each unit's chance of being on")
  .addOption(sampleNamesFlag())
  .addOption(outputFlag("the codes to write (.npz, .npy or .csv)"))
  .action(action(encodeFile));

async function encodeFile(
  { run, writing }: Session,
  flags: Flags,
  netPath: string,
  samplesPath: string,
): Promise<Result> {
  await checkSamplesOutput(run, flags.output, netPath, samplesPath, flags.labels);
  if (flags.sampleNames) checkNamesOutput(flags.output);
  const { loadNet, readSamples, writeSamples } = await import("../../io/index.js");
  const { encode } = await import("../../ask/codes.js");
  const net = await loadNet(netPath, run);
  const samples = await readSamples(samplesPath, { ...flags, ...run });
  const codes = await encode(net, samples, { ...flags, ...run });
  await writing(writeSamples(codes, flags.output, { ...run, sampleNames: flags.sampleNames }));
  return writtenRows(codes, flags.output);
}
