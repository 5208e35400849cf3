import { Command } from "commander";
import { badInput, CofireError } from "../../errors.js";
import { parseNumber, seedFlag } from "../flags.js";
import { counted, whole } from "../format.js";
import { scoreLines } from "../results.js";
import { action, type Result, type Session } from "../session.js";

export const scoreCommand: Command = new Command("score")
  .description("compare a learned net with the true one")
  .argument("<truth>", "the true model")
  .argument("<learned>", "the learned model")
  .option("--count <number>", "leave out what this many samples of the true net do not show", parseNumber)
  .addOption(seedFlag())
  .action(action(compare));

async function compare(
  { run }: Session,
  { seed, count }: { seed?: number; count?: number },
  truthPath: string,
  learnedPath: string,
): Promise<Result> {
  const { loadNet } = await import("../../io/index.js");
  const { score } = await import("../../net/score/score.js");
  const truth = await loadNet(truthPath, run);
  const learned = await loadNet(learnedPath, run);
  const result = await score(truth, learned, { seed, count, ...run }).catch((error) => {
    const unlike = error instanceof CofireError && error.code === "BAD_INPUT";
    throw unlike ? badInput(`${truthPath} and ${learnedPath}`, error.message) : error;
  });
  const shown = result.layers.flatMap(({ trueUnits, learnableUnits }, i) =>
    learnableUnits === undefined
      ? []
      : `In layer ${i} the samples show ${whole(learnableUnits)} of ${counted(trueUnits, "true unit")}. Only those count.`,
  );
  return { json: result, lines: [...scoreLines(result), ...shown.reverse()] };
}
