import { counted, listed } from "../format.js";
import type { Samples } from "../matrix/samples.js";
import { respelled } from "../net/match.js";
import type { Layer, Net } from "../net/net.js";

/** A node that is due this many times is absent by chance about once in 500 million files. */
const DUE = 20;

/**
 * Tells of the net's nodes that named samples have no column for. In baskets and pairs that only means that an item
 * never occurs, which is worth a warning only if the net expects it often.
 */
export function warnOfAbsent(net: Net, samples: Samples, warn?: (message: string) => void): void {
  const { labels, layers } = net;
  if (!warn || !labels || !samples.labels || labels === samples.labels) return;
  if (samples.listed && samples.rows < DUE) return;
  const present = new Set(respelled(net, samples).labels);
  const rates = samples.listed && leastRates(layers[0]);
  const absent = labels.filter(
    (label, node) => !present.has(label) && (!rates || samples.rows * rates[node] >= DUE),
  );
  if (absent.length > 0)
    warn(
      `${samples.name}: lacks ${counted(absent.length, "column")} of the model, taken as 0: ${listed(absent)}`,
    );
}

/** Per node, the rate of the commonest unit that turns it on unaided. */
function leastRates({ units, nodes, indptr, indices, weights, thresholds, rates }: Layer): Float32Array {
  const least = new Float32Array(nodes);
  for (let unit = 0; rates && unit < units; unit++) {
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      const node = indices[edge];
      if (weights[edge] > (thresholds?.[node] ?? 0)) least[node] = Math.max(least[node], rates[unit]);
    }
  }
  return least;
}
