/** A value with its 95% confidence interval. Null stands for "beyond what was measured". */
export interface Estimate {
  readonly value: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

/** The chance that an interval lies wholly on one given side of the truth. */
export const TAIL = 0.025;
/** The normal deviate of that chance. */
const Z = 1.959964;

/** The least of the ascending values that `share` of them do not exceed. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  return sorted[rankOf(share, sorted.length) - 1];
}

function rankOf(share: number, count: number): number {
  // 0.9 × 70 must not round up to 64.
  return Math.max(1, Math.ceil(Number((share * count).toPrecision(12))));
}

/**
 * A quantile of sample counts, where null is a count too large to be measured. The interval is a pair of order
 * statistics, so it holds for any distribution. An end is null if the counts are too few to give it.
 */
export function estimateQuantile(counts: readonly (number | null)[], share: number): Estimate {
  const sorted = counts.filter((count) => count !== null).sort((a, b) => a - b);
  const at = (rank: number): number | null => sorted[rank - 1] ?? null;
  // The counts below the true quantile are binomial, and the one of rank r is above it if they are under r.
  const below = binomialCdf(counts.length, share);
  return {
    value: at(rankOf(share, counts.length)),
    low: at(below.findIndex((chance) => chance > TAIL)),
    high: at(below.findIndex((chance) => chance >= 1 - TAIL) + 1),
  };
}

/** For each k up to `tosses`, the chance of at most k heads. */
function binomialCdf(tosses: number, chance: number): number[] {
  let logMass = tosses * Math.log1p(-chance);
  let total = 0;
  return Array.from({ length: tosses + 1 }, (_, heads) => {
    total += Math.exp(logMass);
    logMass += Math.log(((tosses - heads) * chance) / ((heads + 1) * (1 - chance)));
    return total;
  });
}

/** A share of successes, with Wilson's interval. */
export function estimateShare(successes: number, trials: number): { [End in keyof Estimate]: number } {
  const centre = (successes + Z ** 2 / 2) / (trials + Z ** 2);
  const radius =
    (Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return {
    value: rounded(successes / trials),
    low: rounded(centre - radius),
    high: rounded(centre + radius),
  };
}

/** Three decimals say all that is known, and hide the last bits, in which machines' logarithms may differ. */
export function rounded(value: number): number {
  return Math.round(1000 * value) / 1000 + 0;
}
