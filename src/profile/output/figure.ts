/* What a sweep's charts share: small panels side by side, and axes for sample counts and settings. */

import type { TopLevelSpec } from "vega-lite";
import { THEME } from "../../report/charts.js";
import type { Family, SettingName } from "../sweep.js";
import { settingsText } from "./words.js";

export interface Figure {
  /** Its files' name, without an ending. */
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  readonly rows: readonly Row[];
  /** Of one panel among several. */
  readonly height: number;
  /** Drawn once for each `panel` of the rows, on common scales. */
  readonly layers: readonly object[];
}

export type Row = Readonly<Record<string, string | number | null>>;

/** For a page or a paper, and for a phone. The widths are those of a panel among several, and of a lone one. */
const LAYOUTS = {
  wide: { columns: 2, width: 310, alone: { width: 480, stretch: 1.2 }, legend: {} },
  narrow: {
    columns: 1,
    width: 260,
    alone: { width: 260, stretch: 1 },
    legend: { orient: "bottom", direction: "vertical", layout: { direction: "vertical" } },
  },
};
const SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json";
/** More ticks than this would crowd a panel. */
const MAX_TICKS = 8;

export function panelOf(settings: Family, names: readonly SettingName[]): string {
  return settingsText(settings, [...names]);
}

export function specOf({ rows, height, layers: layer }: Figure, layout: keyof typeof LAYOUTS): TopLevelSpec {
  const { columns, width, alone, legend } = LAYOUTS[layout];
  const panels = distinct(rows, "panel");
  const body =
    panels.length <= 1
      ? { width: alone.width, height: alone.stretch * height, layer }
      : {
          facet: { field: "panel", sort: panels, title: null },
          columns,
          spacing: 24,
          spec: { width, height, layer },
          resolve: { axis: { x: "independent" } },
        };
  const config = { ...THEME, legend: { ...THEME.legend, ...legend } };
  return { $schema: SCHEMA, ...body, config, data: { values: rows } } as TopLevelSpec;
}

/** A field's values in the order in which they first occur. */
export function distinct(rows: readonly Row[], field: string): Row[string][] {
  return [...new Set(rows.map((row) => row[field]))];
}

/** The range of the counts that are known, with a margin on a log scale. */
export function extentOf(counts: readonly (number | null | undefined)[], margin = 1.25): [number, number] {
  const known = Float64Array.from(counts.filter((count) => typeof count === "number")).sort();
  return known.length === 0 ? [1, 10] : [known[0] / margin, known[known.length - 1] * margin];
}

/** The scale and the axis of sample counts, with ticks at round numbers. */
export function samplesAxis(domain: readonly [number, number]): object {
  const ticksAt = (leads: readonly number[]): number[] =>
    Array.from({ length: 40 }, (_, power) => leads.map((lead) => lead * 10 ** power))
      .flat()
      .filter((tick) => tick >= domain[0] && tick <= domain[1]);
  const choices = [[1, 1.5, 2, 3, 4, 5, 7], [1, 2, 5], [1]].map(ticksAt);
  const values = choices.find((ticks) => ticks.length <= MAX_TICKS) ?? ticksAt([1]);
  return {
    type: "quantitative",
    title: "samples",
    scale: { type: "log", domain, nice: false },
    axis: { values, labelExpr: "format(datum.value, datum.value < 1e9 ? '~s' : '.0e')", labelFlush: false },
  };
}
