import { blend, filterWeights } from "../../matrix/weighted.js";
import type { Level } from "../../net/logistic/levels.js";

/** An edge that was there in a few passes only has a mean below this, and is left out. */
const LEAST_WEIGHT = 0.02;

/** The mean of the levels over some passes. It predicts better than any of them, each of which fits its own draw. */
export class Average {
  #levels: readonly Level[] = [];
  #count = 0;

  /** @param levels of the same shapes as those before */
  add(levels: readonly Level[]): void {
    const share = 1 / ++this.#count;
    this.#levels = levels.map((level, i) => {
      const mean = this.#levels[i] ?? level;
      const thresholds = mean.thresholds.map((old, node) => old + share * (level.thresholds[node] - old));
      return { ...level, ...blend(mean, level, share), thresholds };
    });
  }

  get levels(): Level[] {
    return this.#levels.map((level) => ({
      ...level,
      ...filterWeights(level, (weight) => Math.abs(weight) >= LEAST_WEIGHT),
    }));
  }
}
