import type { LayerPlan } from "../plan.js";

/** One condition of Theorem 1 or of a lemma, written as a ratio that the paper needs to be small. */
export interface Condition {
  /** Its number in the theorem, or its lemma. */
  readonly name: string;
  /** The ratio in the paper's symbols, and what it must be. */
  readonly statement: string;
  readonly ratio: number;
}

/** d, the mean number of parents. */
function parentsOf({ units, nodes, degree }: LayerPlan): number {
  return (degree * units) / nodes;
}

/** The conditions on one layer. Those that speak of layers that the net lacks are left out. */
export function conditionsOf(plans: readonly LayerPlan[], index: number): Condition[] {
  const { activation, weights, units, nodes, degree, density, densityBelow } = plans[index];
  const log = Math.log(Math.max(...plans.flatMap((plan) => [plan.units, plan.nodes])));
  const [d, d1, d2] = plans.slice(index).map(parentsOf);
  const rows: [string, string, number][] = [
    ["1", "log²n / d ≪ 1", log ** 2 / d],
    ["1", "log²n / d′ ≪ 1", log ** 2 / degree],
  ];
  if (activation === "threshold") {
    rows.push(
      ["2", "ρ_below³ / ρ ≪ 1", densityBelow ** 3 / density],
      ["2, for pairs", "ρ_below² / ρ ≪ 1", densityBelow ** 2 / density],
    );
  }
  rows.push(["3", "m³d′⁸ / n⁸ ≪ 1", units ** 3 * (degree / nodes) ** 8]);
  if (activation === "threshold") {
    rows.push(["3, for pairs", "m²d′³ / n³ ≪ 1", units ** 2 * (degree / nodes) ** 3]);
    rows.push(["Lemma 3", "ρmd′ / 0.05n < 1", (density * d) / 0.05]);
    if (weights === "signs") rows.push(["Lemma 19", "ρ_below d ≪ 1", densityBelow * d]);
  } else {
    rows.push(
      ["4", "ρd = O(1)", density * d],
      ["4", "log³n / d ≪ 1", log ** 3 / d],
      ["4", "√d log^1.5 n / d₁ = O(1)", (Math.sqrt(d) * log ** 1.5) / d1],
      ["4", "(d log n)^1.5 / d₁d₂ = O(1)", (d * log) ** 1.5 / (d1 * d2)],
      ["4", "d₁⁵ / n < 1", d1 ** 5 / Math.exp(log)],
    );
  }
  return rows
    .filter(([, , ratio]) => !Number.isNaN(ratio))
    .map(([name, statement, ratio]) => ({ name, statement, ratio }));
}
