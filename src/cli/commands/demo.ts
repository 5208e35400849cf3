import { Command } from "commander";
import type { GenerateOptions } from "../../net/generate.js";
import { seedFlag } from "../flags.js";
import { counted, rough } from "../format.js";
import { reportLines, scoreLines, shapeLines, shapeOf, verdictLines } from "../results.js";
import { action, type Result, type Session } from "../session.js";

const PLANTED: GenerateOptions = {
  widths: [512, 512, 1024],
  degree: [32, 24],
  active: 3,
  wiring: "regular",
  observed: "linear",
};
const SAMPLES = 40_000;

export const demoCommand: Command = new Command("demo")
  .description("plant a net, sample it, learn it back and show the score")
  .addOption(seedFlag())
  .action(action(demonstrate));

async function demonstrate({ run }: Session, { seed }: { seed?: number }): Promise<Result> {
  const { generate, sample, score } = await import("../../net/index.js");
  const { learn } = await import("../../learn/learn.js");
  const options = { seed, ...run };
  const truth = await generate({ ...PLANTED, ...options });
  const samples = await sample(truth, { count: SAMPLES, ...options });
  const start = performance.now();
  const { net, report } = await learn(samples, options);
  const seconds = (performance.now() - start) / 1000;
  const result = await score(truth, net, options);
  return {
    json: { truth: shapeOf(truth), report, score: result },
    lines: [
      "Planted a random net:",
      ...shapeLines(truth),
      "",
      `Learned in ${rough(seconds)} s, from ${counted(SAMPLES, "sample")} of its output and nothing else:`,
      ...verdictLines(report),
      ...reportLines(report),
      "",
      "Compared with the planted net:",
      ...scoreLines(result),
    ],
  };
}
