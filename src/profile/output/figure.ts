/* What a sweep's charts share: small panels side by side, and axes for sample counts and settings. */

import type { TopLevelSpec } from "vega-lite";
import type { Family, SettingName } from "../sweep.js";
import { settingsText } from "./words.js";

export interface Figure {
  /** The SVG file's name, without its ending. */
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  readonly spec: TopLevelSpec;
}

export type Row = Readonly<Record<string, string | number | null>>;

const COLUMNS = 2;
/** More ticks than this would crowd a panel. */
const MAX_TICKS = 8;

export function panelOf(settings: Family, names: readonly SettingName[]): string {
  return settingsText(settings, [...names]);
}

/** Draws `layer` once for each `panel` of the rows, on common scales. */
export function inPanels(rows: readonly Row[], height: number, layer: readonly object[]): TopLevelSpec {
  const panels = distinct(rows, "panel");
  const data = { values: rows };
  if (panels.length <= 1) return { data, width: 480, height: 1.2 * height, layer } as TopLevelSpec;
  return {
    data,
    facet: { field: "panel", sort: panels, title: null },
    columns: COLUMNS,
    spacing: 24,
    spec: { width: 310, height, layer },
    resolve: { axis: { x: "independent" } },
  } as TopLevelSpec;
}

/** A field's values in the order in which they first occur. */
export function distinct(rows: readonly Row[], field: string): Row[string][] {
  return [...new Set(rows.map((row) => row[field]))];
}

/** The range of the counts that are known, with a margin on a log scale. */
export function extentOf(counts: readonly (number | null)[], margin = 1.25): [number, number] {
  const known = Float64Array.from(counts.filter((count) => count !== null)).sort();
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
