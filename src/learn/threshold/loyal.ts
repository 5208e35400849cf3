/* A node's refit in a layer that goes on from an earlier one. */

import type { Context } from "../../engine/task.js";
import { endOf, isNegative } from "../../net/encode/cells.js";
import type { Prices } from "./cost.js";
import type { Degrees } from "./degrees.js";
import type { View } from "./description.js";
import { type Heritage, inheritedEdges } from "./inherit.js";
import { type Allowed, NodeFit } from "./node.js";
import { REFIT } from "./settings.js";

/** Keeps the node's earlier edges and threshold unless the samples speak against them. */
class LoyalFit extends NodeFit {
  #node = 0;
  #inherited: number[] = [];

  constructor(
    context: Context,
    view: View,
    private readonly prices: Prices,
    degrees: Degrees | undefined,
    private readonly heritage: Heritage,
  ) {
    super(context, view, prices, degrees);
  }

  /** What differs from the earlier node costs as much as an edge, and what doesn't is free. */
  override get cost(): number {
    const { edges, threshold } = this.column;
    const kept = edges.filter((edge) => this.#inherited.includes(edge)).length;
    const steps = Math.abs(threshold - this.heritage.thresholds[this.#node]);
    return super.cost + this.prices.edge * (this.#inherited.length - 2 * kept + steps - threshold);
  }

  override load(node: number): void {
    super.load(node);
    this.#node = node;
    this.#inherited = inheritedEdges(this.heritage, node);
  }

  override improve(allowed: Allowed): void {
    super.improve(allowed);
    const { column, heritage } = this;
    const found = column.edges;
    const dropped = this.#inherited.filter((edge) => !found.includes(edge) && !found.includes(edge ^ 1));
    for (const edge of dropped) column.force(edge, 1);
    for (const edge of found) {
      if (!heritage.known[this.#node] || endOf(edge) >= heritage.units || this.#inherited.includes(edge))
        continue;
      const { cost, misses } = this.#remove(edge);
      if (cost > heritage.doubt && (isNegative(edge) || misses >= REFIT.witnesses)) column.force(edge, 1);
    }
    for (const edge of dropped) {
      if (column.misses < REFIT.witnesses) break;
      const { cost, misses } = this.#remove(edge);
      if (-cost <= heritage.doubt || -misses < REFIT.witnesses) column.force(edge, 1);
    }
    const { edges } = column;
    this.thin = this.thin.filter((edge) => edges.includes(edge) && !this.#inherited.includes(edge));
  }

  /** Takes an edge away, and returns how far that raises the cost and the misses. */
  #remove(edge: number): { cost: number; misses: number } {
    const { cost, column } = this;
    const { misses } = column;
    column.force(edge, -1);
    return { cost: this.cost - cost, misses: column.misses - misses };
  }
}

/** The refit that suits the description. */
export function nodeFitOf(context: Context, view: View, prices: Prices, degrees?: Degrees): NodeFit {
  return view.heritage
    ? new LoyalFit(context, view, prices, degrees, view.heritage)
    : new NodeFit(context, view, prices, degrees);
}
