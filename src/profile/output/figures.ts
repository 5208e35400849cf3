import { toSvg } from "../../report/charts.js";
import type { Point } from "../statistics/exponents.js";
import type { Summary } from "../statistics/summary.js";
import { combinations, type SettingName, type Settings, variedIn } from "../sweep.js";
import { type Figure, specOf } from "./figure.js";
import { needChart } from "./need-chart.js";
import type { Drawn } from "./page.js";
import { gridChart, phaseChart } from "./phase-chart.js";
import { successChart } from "./success-chart.js";

export async function drawFigures(summary: Summary, points: readonly Point[]): Promise<Drawn[]> {
  // A chart places a point by the values that the sweep lists, before `depth` has changed them.
  const listed = combinations(summary.sweep);
  const place = <Each extends { settings: Settings }>(point: Each, i: number): Each => ({
    ...point,
    settings: { ...point.settings, depth: point.settings.widths.length - 1, ...listed[i] },
  });
  const drawn: Drawn[] = [];
  for (const figure of figuresOf({ ...summary, points: summary.points.map(place) }, points.map(place))) {
    const { name, title, caption } = figure;
    const spec = specOf(figure, "wide");
    const [svg, narrowSvg] = [await toSvg(spec, title), await toSvg(specOf(figure, "narrow"), title)];
    drawn.push({ name, title, caption, spec, svg, narrowSvg });
  }
  return drawn;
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
