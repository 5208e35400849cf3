import type { Job } from "../../engine/job.js";
import { edgesOf, type Model, meanVariance } from "./model.js";
import { Overlaps } from "./overlaps.js";

/** Counts of units and residual variances differ by up to this share from one draw of rows to the next. */
const WOBBLE = 0.05;
/** True units are rather precise by now, so they keep this cosine with their next version, and most units are true. */
const KEPT = 0.95;
const LEAST_KEPT_SHARE = 1 / 2;
const UNITS_PER_PAUSE = 64;

/** Whether more rows only stirred the layer: it has more units and yet fits worse, or most of its units are gone. */
export async function isSetback(job: Job, before: Model, after: Model): Promise<boolean> {
  const grew = after.layer.units > (1 + WOBBLE) * before.layer.units;
  if (grew && meanVariance(after) > (1 + WOBBLE) * meanVariance(before)) return true;

  const listed = new Overlaps(after.layer.nodes);
  for (let unit = 0; unit < after.layer.units; unit++) {
    listed.add(edgesOf(after.layer, unit));
    if (unit % UNITS_PER_PAUSE === 0) await job.pause();
  }
  let kept = 0;
  for (let unit = 0; unit < before.layer.units; unit++) {
    if (listed.with(edgesOf(before.layer, unit)).some(({ cosine }) => Math.abs(cosine) > KEPT)) kept++;
    if (unit % UNITS_PER_PAUSE === 0) await job.pause();
  }
  return kept < LEAST_KEPT_SHARE * before.layer.units;
}
