import { Command } from "commander";
import { badInput } from "../../errors.js";
import { outputFlag, parseNumber } from "../flags.js";
import { counted } from "../format.js";
import { checkModelOutput } from "../outputs.js";
import { action, type Result, type Session } from "../session.js";

export const nameCommand: Command = new Command("name")
  .description("give names to a net's units")
  .argument("<net>", "a model file")
  .argument("<unit=name...>", "a unit's number or present name, and its new name; none takes its name away")
  .option(
    "--layer <index>",
    "the layer of the units (default: 0, which feeds the observed nodes)",
    parseNumber,
  )
  .addOption(outputFlag("the model file to write, which may be the one that is read"))
  .action(action(rename));

function parseNames(pairs: readonly string[]): Record<string, string> {
  const names = new Map<string, string>();
  for (const pair of pairs) {
    const at = pair.indexOf("=");
    if (at < 0) throw badInput(`"${pair}"`, `expected a unit and its name, such as 3=support or "3=on call"`);
    if (names.has(pair.slice(0, at))) throw badInput(`"${pair}"`, "names a unit for the second time");
    names.set(pair.slice(0, at), pair.slice(at + 1));
  }
  return Object.fromEntries(names);
}

async function rename(
  { run, writing }: Session,
  { output, layer = 0 }: { output: string; layer?: number },
  path: string,
  ...pairs: string[]
): Promise<Result> {
  await checkModelOutput(run, output);
  const given = parseNames(pairs);
  const { loadNet, saveNet } = await import("../../io/index.js");
  const { nameUnits } = await import("../../net/names.js");
  const net = nameUnits(await loadNet(path, run), given, { layer });
  await writing(saveNet(net, output, run));
  const { units, names = new Array<null>(units).fill(null) } = net.layers[layer];
  const named = names.filter((name) => name !== null).length;
  return {
    json: { layer, names },
    lines: [`Layer ${layer} has names for ${named} of its ${counted(units, "unit")}. Wrote ${output}.`],
  };
}
