import { Command } from "commander";
import { CofireError } from "../../errors.js";
import type { SimulateOptions } from "../../net/simulate.js";
import { layerFlag, outputFlag, parseNumber, seedFlag, withNoiseFlags } from "../flags.js";
import { checkSamplesOutput } from "../outputs.js";
import { writtenRows } from "../results.js";
import { action, type Result, type Session } from "../session.js";

type Flags = SimulateOptions & { output: string; codes?: string };

export const sampleCommand: Command = withNoiseFlags(new Command("sample"))
  .description("draw samples from a net")
  .argument("<net>", "a model file")
  .requiredOption("--count <number>", "how many samples to draw", parseNumber)
  .addOption(outputFlag("the samples to write (.npz, .npy or .csv)"))
  .option("--codes <file>", "also write the true codes of these samples")
  .addOption(layerFlag())
  .addOption(seedFlag())
  .action(action(draw));

async function draw(
  { run, writing }: Session,
  { output, codes, layer, ...flags }: Flags,
  path: string,
): Promise<Result> {
  await checkSamplesOutput(run, output, path);
  if (codes !== undefined) await checkSamplesOutput(run, codes, path, output);
  else if (layer !== undefined) throw new CofireError("BAD_OPTION", "--layer needs --codes");
  const { loadNet, writeSamples } = await import("../../io/index.js");
  const { simulate } = await import("../../net/simulate.js");
  const net = await loadNet(path, run);
  const samples = simulate(net, flags);
  const files = new Map([[output, samples]]);
  if (codes !== undefined)
    files.set(codes, simulate(net, { ...flags, layer: layer ?? net.layers.length - 1 }));
  const lines: string[] = [];
  for (const [file, rows] of files) {
    await writing(writeSamples(rows, file, run));
    lines.push(...writtenRows(rows, file).lines);
  }
  return { ...writtenRows(samples, output), lines };
}
