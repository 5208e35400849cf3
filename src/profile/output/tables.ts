import { type CsvRow, toCsv } from "../../io/csv.js";
import { trialsOf } from "../plan.js";
import type { Point } from "../statistics/exponents.js";
import { pointsOf, type Results, type Summary, summarize } from "../statistics/summary.js";
import type { SettingName } from "../sweep.js";
import { isHopeless, type Outcome, type Run } from "../trial/trial.js";
import { type Drawn, page } from "./page.js";

export interface Rendered {
  readonly summary: Summary;
  /** The content of each file, by its name. */
  readonly files: Readonly<Record<string, string>>;
}

type Value = string | number | boolean | number[] | null | undefined;

const COLUMNS = [
  "samples",
  "success",
  "missingEdges",
  "falseEdges",
  "agreement",
  "seconds",
  "need",
  "floor",
  "error",
  "wrongThresholds",
];
const LAYER_COLUMNS = ["missingEdges", "falseEdges", "wrongThresholds"];

/** The files of a sweep, with the charts that `draw` makes. */
export async function renderTables(
  results: Results,
  draw?: (summary: Summary, points: readonly Point[]) => Promise<Drawn[]>,
): Promise<Rendered> {
  const points = pointsOf(results);
  const summary = summarize(results.plan.sweep, points);
  const figures = await draw?.(summary, points);
  const charts = (figures ?? []).flatMap(({ name, svg, spec }) => [
    [`${name}.svg`, svg],
    [`${name}.vl.json`, jsonOf(spec)],
  ]);
  const files = {
    "trials.csv": await trialsCsv(results),
    "summary.json": jsonOf(summary),
    ...Object.fromEntries(charts),
    "index.html": page(summary, figures),
  };
  return { summary, files };
}

function jsonOf(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** `trials.csv`: a row for each run of the learner, and one for each trial that ended without a run. */
function trialsCsv({ plan, settings, outcomes }: Results): Promise<string> {
  const names = [...new Set(settings.flatMap(Object.keys))].sort() as SettingName[];
  const depth = Math.max(...settings.map(({ widths }) => widths.length - 1));
  const perLayer = Array.from({ length: depth > 1 ? depth : 0 }, (_, i) =>
    LAYER_COLUMNS.map((name) => name + i),
  );
  const columns = [...COLUMNS, ...perLayer.flat(), ...(plan.sweep.maxSeconds ? ["stopped"] : [])];
  const rows = trialsOf(plan).flatMap(({ seed }, index): CsvRow[] => {
    const point = Math.floor(index / plan.sweep.trials);
    const start = [point, index % plan.sweep.trials, seed, ...names.map((name) => settings[point][name])];
    return recordsOf(outcomes[index], settings[point].widths.length > 2).map((record) =>
      [...start, ...columns.map((name) => record[name])].map(cell),
    );
  });
  return toCsv([["point", "trial", "seed", ...names, ...columns], ...rows]);
}

function recordsOf(outcome: Outcome | undefined, deep: boolean): Record<string, Value>[] {
  if (outcome === undefined) return [];
  if ("error" in outcome) return [outcome];
  const { need, floor, runs, stopped, floorOnly } = outcome;
  if (isHopeless(outcome)) return [{ success: false }];
  if (floorOnly) return [{ need, floor }];
  const records = runs.map(({ layers, ...run }: Run) => {
    const perLayer = (layers ?? (deep ? [] : [run])).flatMap((errors, i) =>
      Object.entries({ wrongThresholds: 0, ...errors }).map(([name, count]) => [name + i, count]),
    );
    return { wrongThresholds: 0, ...run, need, floor, ...Object.fromEntries(perLayer) };
  });
  return stopped ? [...records, { ...stopped, floor, stopped: true }] : records;
}

/** Lists are joined by spaces, since a spreadsheet would read "256,256" as one number. */
function cell(value: Value): string | number {
  if (Array.isArray(value)) return value.join(" ");
  return typeof value === "boolean" ? Number(value) : (value ?? "");
}
