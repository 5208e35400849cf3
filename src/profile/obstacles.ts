import { hasOwnNets, type Settings } from "./sweep.js";

/** Why no learner can find the nets of a point, where the settings alone show that. */
export function obstacleAt(settings: Settings): string | undefined {
  const { widths, degree, active, weights, wiring, observed, thresholds = [0], top } = settings;
  const deep = widths.length > 2;
  const thresholded = deep || observed !== "linear";
  if (active >= widths[0]) return "every top unit is always on, so all samples are alike";
  if (top !== "independent" && deep && active === 1) {
    return "with one active unit, the layers act as a single one";
  }
  if (hasOwnNets(settings)) return undefined;
  if (top !== "independent" && thresholded && Math.min(...thresholds) >= active) {
    return `no node passes its threshold with only ${active} active`;
  }
  const fewest = Math.min(...[degree].flat());
  const positive = weights === "ones" || observed === "linear" ? fewest : Math.ceil(fewest / 2);
  if (wiring === "regular" && positive < 2) return "a unit with one positive child can't show";
  return undefined;
}
