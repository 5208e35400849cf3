import { toSvg } from "../../report/charts.js";
import type { Plan } from "../plan.js";
import type { Point } from "../statistics/exponents.js";
import { pointsOf, type Summary, summarize } from "../statistics/summary.js";
import { type SettingName, variedIn } from "../sweep.js";
import type { Outcome } from "../trial/trial.js";
import type { Figure } from "./figure.js";
import { needChart } from "./need-chart.js";
import { type Drawn, page } from "./page.js";
import { gridChart, phaseChart } from "./phase-chart.js";
import { successChart } from "./success-chart.js";
import { trialsCsv } from "./table.js";

export interface Rendered {
  readonly summary: Summary;
  /** The content of each file, by its name. */
  readonly files: Readonly<Record<string, string>>;
}

/** Everything that a finished sweep writes. */
export async function renderResults(plan: Plan, outcomes: readonly Outcome[]): Promise<Rendered> {
  const points = pointsOf(plan, outcomes);
  const summary = summarize(plan.sweep, points);
  const figures: Drawn[] = [];
  for (const figure of figuresOf(summary, points))
    figures.push({ ...figure, svg: await toSvg(figure.spec, figure.title) });
  const files = {
    "trials.csv": await trialsCsv(plan, outcomes),
    "summary.json": `${JSON.stringify(summary, null, 2)}\n`,
    ...Object.fromEntries(figures.map(({ name, svg }) => [`${name}.svg`, svg])),
    "index.html": page(summary, figures),
  };
  return { summary, files };
}

function figuresOf(summary: Summary, points: readonly Point[]): Figure[] {
  if (summary.points.every(({ trials }) => trials === 0)) return [];
  const valuesOf = (name: SettingName): number => summary.sweep.vary[name]?.length ?? 0;
  // Methods share a chart, as lines of their own. The setting with the most values leads.
  const varied = variedIn(summary.sweep).filter((name) => name !== "method" && valuesOf(name) > 1);
  const axes: SettingName[] =
    varied.length > 0 ? varied.sort((a, b) => valuesOf(b) - valuesOf(a)) : ["method"];
  return [
    ...axes.map((name) => needChart(summary, name)),
    successChart(summary, points, axes[0]),
    phaseChart(summary, points, axes[0]),
    ...(axes.length > 1 ? [gridChart(summary, axes[0], axes[1])] : []),
  ];
}
