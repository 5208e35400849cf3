import { Command } from "commander";
import type { ReadOptions } from "../../io/index.js";
import { layerFlag, outputFlag, SAMPLES_HELP, withReadFlags } from "../flags.js";
import { checkSamplesOutput } from "../outputs.js";
import { writtenRows } from "../results.js";
import { action, type Result, type Session } from "../session.js";

type Flags = ReadOptions & { output: string; layer?: number };

export const decodeCommand: Command = withReadFlags(new Command("decode"))
  .description("turn codes into the samples that they stand for")
  .argument("<net>", "a model file")
  .argument("<codes>", SAMPLES_HELP)
  .addOption(layerFlag())
  .addOption(outputFlag("the samples to write (.npz, .npy or .csv)"))
  .action(action(decodeFile));

async function decodeFile(
  { run, writing }: Session,
  flags: Flags,
  netPath: string,
  codesPath: string,
): Promise<Result> {
  checkSamplesOutput(flags.output, netPath, codesPath);
  const { loadNet, readSamples, writeSamples } = await import("../../io/index.js");
  const { decodeLazily } = await import("../../net/decode.js");
  const net = await loadNet(netPath, run);
  const samples = decodeLazily(net, await readSamples(codesPath, { ...flags, ...run }), flags.layer);
  await writing(writeSamples(samples, flags.output, run));
  return writtenRows(samples, flags.output);
}
