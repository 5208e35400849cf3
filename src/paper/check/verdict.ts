import { percent } from "../../format.js";
import type { LayerPlan } from "../plan.js";

/** How the printed steps fared on one layer, given its true rows. */
export interface Trial {
  /** The share of the units tried that pairs recover. Null for a linear layer, or one too large to try. */
  readonly pairs: number | null;
  /** The same for triples. Null for a layer too large to try. */
  readonly triples: number | null;
  /** The share of the samples tried whose code the encoder finds exactly. */
  readonly encoded: number;
}

export interface Verdict {
  /** The values of `order` with which the printed method should work. Null if the net is too large to tell. */
  readonly orders: readonly (2 | 3)[] | null;
  readonly text: string;
}

/** A step works if it gets this share of the units or the samples right. */
const ENOUGH = 0.95;
const INSTEAD = "Use the default learner.";

export function judge(trials: readonly Trial[], plans: readonly LayerPlan[]): Verdict {
  /** Why a route fails, at the lowest layer where it does. */
  const obstacle = (order: 2 | 3): string | undefined =>
    trials
      .flatMap(({ pairs, triples, encoded }, i) => {
        const [sets, recovered] =
          order === 2 && plans[i].activation === "threshold" ? ["pairs", pairs] : ["triples", triples];
        if (recovered !== null && recovered < ENOUGH)
          return `${sets} recover ${percent(recovered)} of the units tried in layer ${i}`;
        return encoded < ENOUGH ? `the encoder finds ${percent(encoded)} of the codes in layer ${i}` : [];
      })
      .at(0);
  const obstacles = [...new Set([obstacle(2), obstacle(3)])]
    .filter((text) => text !== undefined)
    .join(", and ");
  const orders = ([2, 3] as const).filter((order) => obstacle(order) === undefined);
  if (orders.length === 0)
    return { orders, text: `The printed method should fail: ${obstacles}. ${INSTEAD}` };
  const untried = trials.findIndex(({ triples }) => triples === null);
  if (untried >= 0) {
    return {
      orders: null,
      text: `Layer ${untried} needs too many samples for a trial of the printed method. ${INSTEAD}`,
    };
  }
  if (plans.every(({ activation }) => activation === "linear"))
    return { orders, text: "The printed method should work." };
  const text =
    orders.length === 2
      ? "The printed method should work with order 2 or 3."
      : `The printed method should work with order ${orders[0]} only: ${obstacles}.`;
  return { orders, text };
}
