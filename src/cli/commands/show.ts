import { basename } from "node:path";
import { Command } from "commander";
import { changeSentences } from "../../report/changes.js";
import { counted } from "../format.js";
import { checkOutput } from "../outputs.js";
import { reportLines, shapeLines, shapeOf, verdictLines } from "../results.js";
import { action, type Result, type Session } from "../session.js";

/** About a screen of text per layer. */
const UNITS_SHOWN = 20;

export const showCommand: Command = new Command("show")
  .description("print a net's layers, its report and its most important units")
  .argument("<net>", "a model file")
  .option("--all", `list every unit and child, and not just ${UNITS_SHOWN} units per layer`)
  .option("--html <file>", "also write a self-contained page to this file")
  .option("--edges <file>", "also write every edge to this CSV file")
  .action(action(show));

async function show(
  { run, writing }: Session,
  { all, edges, html }: { all?: boolean; edges?: string; html?: string },
  path: string,
): Promise<Result> {
  if (edges !== undefined) await checkOutput(run, "a list of edges", edges, path);
  if (html !== undefined) await checkOutput(run, "a page", html, path, edges);
  const { loadNet } = await import("../../io/index.js");
  const { writeAtomically } = await import("../../io/atomic.js");
  const { edgesCsv, thresholdsOf, unitLines, unitsOf } = await import("../units.js");
  const net = await loadNet(path, run);
  if (edges !== undefined) await writing(writeAtomically(edges, edgesCsv(net), run.signal));
  if (html !== undefined) {
    const { pageOf } = await import("../../report/page.js");
    await writing(writeAtomically(html, pageOf(net, basename(path)), run.signal));
  }

  const { report, labels } = net;
  const shape = shapeOf(net);
  const layers = shape.layers.map((layer, index) => ({
    ...layer,
    thresholds: thresholdsOf(net.layers[index]),
    unitList: unitsOf(net, index),
  }));
  function* lines(): Generator<string> {
    if (report) yield* verdictLines(report);
    yield* shapeLines(net);
    if (report)
      yield* [
        "",
        `Learned from ${counted(report.samples, "sample")}:`,
        ...reportLines(report),
        ...changeSentences(net),
      ];
    yield* unitLines(net, all ? Number.POSITIVE_INFINITY : UNITS_SHOWN);
  }
  return { json: { ...shape, labels, report, layers }, lines: lines() };
}
