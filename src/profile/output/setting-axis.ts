/* Where a setting's values go along an axis: by their size if they have one, and otherwise in a list. */

import type { Family, SettingName } from "../sweep.js";
import { TITLES, valueText } from "./words.js";

export interface SettingAxis {
  /** Whether a line from one value to the next means anything. */
  readonly ordered: boolean;
  /** A row's fields for this axis. */
  place(settings: Family): Record<string, string | number>;
  /** The encoding of a mark at a value. */
  readonly point: object;
  /** The encoding of a cell that reaches halfway to its neighbours. */
  readonly cell: object;
}

type Channel = "x" | "y";

interface Scale {
  readonly spec: object;
  to(value: number): number;
  from(position: number): number;
}

const LINEAR: Scale = { spec: { type: "linear", zero: false }, to: Number, from: Number };
/** Side by side, labels of more characters than this in all would run into each other. */
const LEVEL_CHARACTERS = 36;

export function settingAxis(points: readonly Family[], name: SettingName, channel: Channel): SettingAxis {
  const labels = [...new Set(points.map((settings) => valueText(settings, name)))];
  const lists = points.map((settings) => [settings[name]].flat());
  const ordered = name !== "thresholds" && lists.flat().every((value) => typeof value === "number");
  const sameLength = lists.every(({ length }) => length === lists[0].length);
  // Of a list, the last number may tell the values apart, or else the first.
  for (const end of ordered && sameLength && labels.length > 1 ? [-1, 0] : []) {
    const number = (settings: Family): number => [settings[name]].flat().at(end) as number;
    const values = [...new Set(points.map(number))].sort((a, b) => a - b);
    const title = name !== "widths" ? TITLES[name] : end === 0 ? "top units" : "observed nodes n";
    if (values.length < labels.length) continue;
    return numericAxis(values, name === "depth" ? LINEAR : scaleFor(values), number, title, channel);
  }
  const labelAngle = channel === "x" && labels.join("  ").length > LEVEL_CHARACTERS ? -35 : 0;
  const encoding = {
    [channel]: {
      field: channel,
      type: "ordinal",
      sort: channel === "x" ? labels : labels.toReversed(),
      title: TITLES[name],
      axis: { labelAngle },
    },
  };
  return {
    ordered,
    place: (settings) => ({ [channel]: valueText(settings, name) }),
    point: encoding,
    cell: encoding,
  };
}

function numericAxis(
  values: readonly number[],
  scale: Scale,
  number: (settings: Family) => number,
  title: string,
  channel: Channel,
): SettingAxis {
  const borders = bordersOf(values.map(scale.to)).map((at) => Number(scale.from(at).toPrecision(6)));
  const [start, end] = [`${channel}From`, `${channel}To`];
  const along = (field: string): object => ({
    field,
    type: "quantitative",
    title,
    scale: { ...scale.spec, domain: [borders[0], borders[values.length]], nice: false },
    axis: { values, labelExpr: "format(datum.value, '.4~g')", labelFlush: false },
  });
  return {
    ordered: true,
    place(settings): Record<string, number> {
      const i = values.indexOf(number(settings));
      return { [channel]: values[i], [start]: borders[i], [end]: borders[i + 1] };
    },
    point: { [channel]: along(channel) },
    cell: { [channel]: along(start), [`${channel}2`]: { field: end } },
  };
}

/** A log scale, on which a power law is straight. With a 0, whichever of two others spreads the values better. */
function scaleFor(values: readonly number[]): Scale {
  if (values[0] > 0) return { spec: { type: "log" }, to: Math.log, from: Math.exp };
  const constant = values[1] / 2;
  const symlog: Scale = {
    spec: { type: "symlog", constant, zero: false },
    to: (value) => Math.log1p(value / constant),
    from: (position) => Math.sign(position) * constant * Math.expm1(Math.abs(position)),
  };
  const leastGap = ({ to }: Scale): number =>
    Math.min(...values.slice(1).map((value, i) => to(value) - to(values[i]))) / to(values[values.length - 1]);
  return leastGap(LINEAR) >= leastGap(symlog) ? LINEAR : symlog;
}

/** Halfway between ascending neighbours, and as far again at both ends. */
export function bordersOf(positions: readonly number[]): number[] {
  if (positions.length === 1) return [positions[0] - 0.5, positions[0] + 0.5];
  const inner = positions.slice(1).map((position, i) => (position + positions[i]) / 2);
  const [first, last] = [positions[0], positions[positions.length - 1]];
  return [2 * first - inner[0], ...inner, 2 * last - inner[inner.length - 1]];
}
