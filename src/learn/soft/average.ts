import { blend, filterWeights } from "../../matrix/weighted.js";
import type { Level } from "../../net/logistic/levels.js";
import { TRAINING } from "./settings.js";

/** The mean of the levels over some passes. It predicts better than any of them, each of which fits its own draw. */
export class Average {
  /** All that it has gathered, as plain data. */
  tally: { readonly means: readonly Level[]; readonly count: number } = { means: [], count: 0 };

  /** @param levels of the same shapes as those before */
  add(levels: readonly Level[]): void {
    const count = this.tally.count + 1;
    const share = 1 / count;
    const means = levels.map((level, i) => {
      const mean = this.tally.means[i] ?? level;
      const thresholds = mean.thresholds.map((old, node) => old + share * (level.thresholds[node] - old));
      return { ...level, ...blend(mean, level, share), thresholds };
    });
    this.tally = { means, count };
  }

  get levels(): Level[] {
    return this.tally.means.map((level) => ({
      ...level,
      ...filterWeights(level, (weight) => Math.abs(weight) >= TRAINING.leastWeight),
    }));
  }
}
