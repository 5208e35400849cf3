import type { Exponent } from "../statistics/exponents.js";
import type { Estimate } from "../statistics/intervals.js";
import type { PointSummary, Summary } from "../statistics/summary.js";
import { type Family, limitOf, type SettingName, type Success, variedIn } from "../sweep.js";

export const TITLES: Record<SettingName, string> = {
  nets: "nets",
  widths: "widths",
  depth: "depth",
  degree: "degree d",
  active: "active units",
  density: "density ρ",
  weights: "weights",
  wiring: "wiring",
  observed: "observed layer",
  thresholds: "thresholds",
  top: "top units' firing",
  drop: "chance of a drop",
  flip: "chance of a flip",
  noise: "noise deviation",
  method: "method",
  order: "order",
};

const SYMBOLS = { n: "n", rho: "ρ", d: "d" };

/** A setting's value, such as "256→1024" for widths. */
export function valueText(settings: Family, name: SettingName): string {
  return [settings[name]].flat().join(name === "thresholds" ? "," : "→");
}

/** Such as "active 4, method paper". */
export function settingsText(settings: Family, names = Object.keys(settings) as SettingName[]): string {
  return names.map((name) => `${name} ${valueText(settings, name)}`).join(", ");
}

export function successText(success: Success): string {
  if (success === "edges") return "every edge that can change an output, and no false one";
  if (success === "positive") return "every positive edge, and no false one";
  return `agreement above ${success.agreement}`;
}

export function numberText(value: number): string {
  return value < 1e9 ? value.toLocaleString("en-US") : value.toExponential(1);
}

/** Such as "4,100 (3,800 to 5,200)", or "4,100 (from 3,800)" where only one end is known. */
function estimateText({ value, low, high }: Estimate, digits?: number): string {
  const text = (number: number): string => (digits ? number.toFixed(digits) : numberText(number));
  if (value === null) return "not known";
  if (low === null) return high === null ? text(value) : `${text(value)} (up to ${text(high)})`;
  return `${text(value)} (${high === null ? `from ${text(low)}` : `${text(low)} to ${text(high)}`})`;
}

/** The exponents as rows of text, under a row of headings. */
export function exponentRows(exponents: readonly Exponent[]): string[][] {
  return [
    ["exponent of", "median need", "witness floor", "paper's bound"],
    ...exponents.flatMap(({ given, of, includes, need, floor, paper, law }) => {
      const along =
        includes.length > 0 ? ` (with ${includes.map((scale) => SYMBOLS[scale]).join(" and ")})` : "";
      const name = (what: string): string => [what, settingsText(given)].filter(Boolean).join(", ");
      const rows = [
        [
          name(SYMBOLS[of] + along),
          estimateText(need, 2),
          estimateText(floor, 2),
          paper?.toFixed(2) ?? "none",
        ],
      ];
      if (law) rows.push([name(`ln n${along}, in place of n`), estimateText(law.ofLog, 2), "", ""]);
      if (law?.constant.value)
        rows.push([name("(the bound's constant)"), estimateText(law.constant, 2), "", ""]);
      return rows;
    }),
  ];
}

/** The points as rows of text, under a row of headings. */
export function pointRows({ sweep, points }: Summary): string[][] {
  const varied = variedIn(sweep);
  const unfinished = points.some(({ pending }) => pending > 0);
  const anyStopped = points.some(({ stopped }) => stopped > 0);
  return [
    [
      ...varied,
      ...(unfinished ? ["trials run"] : []),
      ...(anyStopped ? ["stopped"] : []),
      "half succeed",
      "nine in ten succeed",
      "witness floor",
      "need / floor",
      "paper's bound",
    ],
    ...points.map((point) => [
      ...varied.map((name) => valueText(point.settings, name)),
      ...(unfinished ? [`${sweep.trials - point.pending} of ${sweep.trials}`] : []),
      ...(anyStopped ? [`${point.stopped} of ${point.trials}`] : []),
      ...measuredCells(point, limitOf(sweep), sweep.maxSamples),
      point.paperBound === null ? "none" : numberText(point.paperBound),
    ]),
  ];
}

function measuredCells(point: PointSummary, limit: number, scanned: number): string[] {
  const { trials, succeeded, hopeless, stopped, need50, need90, floor50, needOverFloor } = point;
  if (trials === 0) return ["no result", "", "", ""];
  if (hopeless === trials) return ["never: no unit can show", "never", "none", "none"];
  const over = stopped > 0 ? "stopped" : `over ${numberText(limit)}`;
  const short = `${over}; ${succeeded} of ${trials} succeeded`;
  const from = ({ low }: Estimate): string => (low === null ? "" : ` (from ${numberText(low)})`);
  return [
    need50.value === null ? short + from(need50) : estimateText(need50),
    need90.value !== null ? estimateText(need90) : (need50.value === null ? over : short) + from(need90),
    floor50.value === null ? `over ${numberText(scanned)}` : numberText(floor50.value),
    needOverFloor.value?.toFixed(2) ?? "not known",
  ];
}

/** The errors per layer of the deep nets as rows of text, under a row of headings. */
export function layerRows({ sweep, points }: Summary): string[][] {
  const varied = variedIn(sweep);
  return [
    [...varied, "layer", "missing edges", "false edges", "wrong thresholds"],
    ...points.flatMap(({ settings, layers }) =>
      layers.map(({ missingEdges, falseEdges, wrongThresholds }, layer) => [
        ...varied.map((name) => valueText(settings, name)),
        String(layer),
        ...[missingEdges, falseEdges, wrongThresholds].map((mean) => mean.toFixed(1)),
      ]),
    ),
  ];
}

/** The end of a caption about shares of trials. */
export function stoppedNote({ points }: Summary): string {
  return points.some(({ stopped }) => stopped > 0)
    ? " A trial that was stopped is left out from the count at which its result is not known."
    : "";
}

/** A sentence for each cause for which trials failed. */
export function failureLines({ sweep, points }: Summary): string[] {
  return points.flatMap(({ settings, failures }) =>
    [...new Set(failures)].map((cause) => {
      const count = failures.filter((failure) => failure === cause).length;
      const where = settingsText(settings, variedIn(sweep));
      return `${count} of ${sweep.trials} trials failed${where && ` at ${where}`}: ${cause}`;
    }),
  );
}
