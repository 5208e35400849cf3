/* Which node each column of a user's samples stands for. A match that could be wrong is refused. */

import { badInput } from "../errors.js";
import { counted, listed } from "../format.js";
import { fold, placesByFold } from "../matrix/fold.js";
import type { Samples } from "../matrix/samples.js";
import { matchColumns, unknownColumns } from "./encode/columns.js";
import type { Net } from "./net.js";

/** As `matchColumns`, for samples that are put to a net. */
export function nodesOfColumns(
  net: Net,
  given: Samples,
  warn?: (message: string) => void,
): Int32Array | undefined {
  if (net.labels === undefined) return byNumber(net, given) ?? matchColumns(net, given, warn);
  const samples = respelled(net, given);
  const map = matchColumns(net, samples, warn);
  // An item that no basket lists is 0 in each, but a column that a matrix lacks was not measured.
  if (map === undefined || samples.listed || samples.asIs) return map;
  const present = new Set(map);
  const absent = net.labels.filter((_, node) => !present.has(node));
  if (absent.length === 0) return map;
  throw badInput(
    samples.name,
    `lacks ${counted(absent.length, "column")} of the model, ${listed(absent)}; if every sample has 0 there, use --as-is`,
  );
}

/** In a net without names, items are the nodes' numbers. A file shows that it counts from 0 by having that item. */
function byNumber({ layers }: Net, { labels, listed, asIs }: Samples): Int32Array | undefined {
  const isNode = (label: string): boolean =>
    /^(?:0|[1-9]\d*)$/.test(label) && Number(label) < layers[0].nodes;
  const fits = listed && labels?.every(isNode) && (asIs || labels[0] === "0");
  return fits ? Int32Array.from(labels ?? [], Number) : undefined;
}

/** The samples with the net's spelling of their names, if they were read with `foldNames`. */
export function respelled(net: Net, samples: Samples): Samples {
  const [own, labels] = [net.labels, samples.labels];
  if (!own || !labels || own === labels || (samples.asIs && !samples.folded)) return samples;
  const unknown = new Set(unknownColumns(net, samples));
  if (unknown.size === 0) return samples;
  const [nodes, columns] = [own, labels].map(placesByFold);
  const spelled = labels.map((label) => {
    const twin = unknown.has(label) ? own[nodes.get(fold(label)) ?? -1] : undefined;
    if (twin === undefined || columns.get(fold(label)) === -1) return label;
    if (samples.folded) return twin;
    throw badInput(
      samples.name,
      `has ${listed([label])} where the model has ${listed([twin])}; if they are one name, use --fold-names, and if not, --as-is`,
    );
  });
  return { ...samples, labels: spelled };
}
