import { Command } from "commander";
import { sampleNamesOf, withSampleNames } from "../../matrix/samples.js";
import { layerFlag, outputFlag, SAMPLES_HELP } from "../flags.js";
import { checkNamesOutput, checkSamplesOutput } from "../outputs.js";
import { type ReadFlags, sampleNamesFlag, withReadFlags } from "../read-flags.js";
import { writtenRows } from "../results.js";
import { action, type Result, type Session } from "../session.js";

type Flags = ReadFlags & { output: string; layer?: number; sampleNames?: boolean };

export const decodeCommand: Command = withReadFlags(new Command("decode"))
  .description("turn codes into the samples that they stand for")
  .argument("<net>", "a model file")
  .argument("<codes>", SAMPLES_HELP)
  .addOption(layerFlag())
  .addOption(sampleNamesFlag())
  .addOption(outputFlag("the samples to write (.npz, .npy or .csv)"))
  .action(action(decodeFile));

async function decodeFile(
  { run, writing }: Session,
  flags: Flags,
  netPath: string,
  codesPath: string,
): Promise<Result> {
  await checkSamplesOutput(run, flags.output, netPath, codesPath, flags.labels);
  if (flags.sampleNames) checkNamesOutput(flags.output);
  const { loadNet, readSamples, writeSamples } = await import("../../io/index.js");
  const { decodeLazily } = await import("../../net/decode.js");
  const net = await loadNet(netPath, run);
  const codes = await readSamples(codesPath, { ...flags, ...run });
  const samples = withSampleNames(decodeLazily(net, codes, flags.layer), sampleNamesOf(codes));
  await writing(writeSamples(samples, flags.output, { ...run, sampleNames: flags.sampleNames }));
  return writtenRows(samples, flags.output);
}
