import type { Exponent } from "../statistics/exponents.js";
import type { Estimate } from "../statistics/intervals.js";
import type { Summary } from "../statistics/summary.js";
import { type Family, type SettingName, type Success, variedIn } from "../sweep.js";

export const TITLES: Record<SettingName, string> = {
  widths: "widths",
  degree: "degree d",
  active: "active units",
  density: "density ρ",
  weights: "weights",
  wiring: "wiring",
  observed: "observed layer",
  drop: "chance of a drop",
  flip: "chance of a flip",
  noise: "noise deviation",
  method: "method",
  order: "order",
};

const SYMBOLS = { n: "n", rho: "ρ", d: "d" };

/** A setting's value, such as "256→1024" for widths. */
export function valueText(settings: Family, name: SettingName): string {
  return [settings[name]].flat().join("→");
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

export function numberText(value: number | null): string {
  if (value === null) return "–";
  return value < 1e9 ? value.toLocaleString("en-US") : value.toExponential(1);
}

/** Such as "4,100 (3,800 to 5,200)", with a question mark for an end that is not known. */
function estimateText({ value, low, high }: Estimate, digits?: number): string {
  const text = (end: number | null): string =>
    end === null ? "?" : digits ? end.toFixed(digits) : numberText(end);
  if (value === null) return "–";
  return low === null && high === null ? text(value) : `${text(value)} (${text(low)} to ${text(high)})`;
}

/** The exponents as rows of text, under a row of headings. */
export function exponentRows(exponents: readonly Exponent[]): string[][] {
  return [
    ["exponent of", "median need", "witness floor", "paper's bound"],
    ...exponents.map(({ given, of, includes, need, floor, paper }) => {
      const along =
        includes.length > 0 ? ` (with ${includes.map((scale) => SYMBOLS[scale]).join(" and ")})` : "";
      const name = [`${SYMBOLS[of]}${along}`, settingsText(given)].filter(Boolean).join(", ");
      return [name, estimateText(need, 2), estimateText(floor, 2), paper?.toFixed(2) ?? "–"];
    }),
  ];
}

/** The points as rows of text, under a row of headings. */
export function pointRows({ sweep, points }: Summary): string[][] {
  const varied = variedIn(sweep);
  return [
    [...varied, "half succeed", "nine in ten succeed", "witness floor", "need / floor", "paper's bound"],
    ...points.map((point) => [
      ...varied.map((name) => valueText(point.settings, name)),
      estimateText(point.need50),
      estimateText(point.need90),
      numberText(point.floor50.value),
      point.needOverFloor.value?.toFixed(2) ?? "–",
      numberText(point.paperBound),
    ]),
  ];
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
