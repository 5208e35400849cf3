/** A search ends once its bounds are within this factor. Trials of one family differ by more. */
const RESOLUTION = 1.05;
/** Steps grow fast, since most answers are near the start and the rest are far from it... */
const STEP_POWER = 4;
/** ...up to this factor, since a run's cost grows with its samples. */
const MAX_STEP = 4;

/**
 * A count that passes, with one that fails just below it, or null if `max` fails. Where more samples never hurt,
 * that is the least count that passes. It steps away from `start` until the answer changes, and then bisects.
 */
export async function leastPassing(
  passes: (count: number) => Promise<boolean>,
  start: number,
  max: number,
  resolution = RESOLUTION,
): Promise<number | null> {
  let fails = 0;
  let passed = Number.POSITIVE_INFINITY;
  let count = Math.max(1, Math.min(start, max));
  for (let step = RESOLUTION; ; step = Math.min(step ** STEP_POWER, MAX_STEP)) {
    if (await passes(count)) passed = count;
    else fails = count;
    if (fails === max) return null;
    if (passed <= Math.max(fails + 1, fails * resolution)) return passed;
    if (fails === 0) count = Math.min(passed - 1, Math.ceil(passed / step));
    else if (passed > max) count = Math.min(max, Math.max(fails + 1, Math.floor(fails * step)));
    else count = Math.max(fails + 1, Math.floor(Math.sqrt(fails * passed)));
  }
}
