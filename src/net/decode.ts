import type { RunOptions } from "../engine/job.js";
import type { Context } from "../engine/task.js";
import { badInput } from "../errors.js";
import { listed } from "../format.js";
import { toSparse } from "../matrix/batch.js";
import { checkSamples, originOf, type ReadBatch, type Reader, type Samples } from "../matrix/samples.js";
import { stackDecoder } from "./decoder.js";
import { withColumnsMoved } from "./encode/columns.js";
import { checkLayer, checkNet, describeOutput, shareLayer } from "./layers.js";
import { materialize } from "./materialize.js";
import { unitsHeaded } from "./names.js";
import type { Layer, Net } from "./net.js";

export interface DecodeOptions extends RunOptions {
  /** The layer whose units the codes are. By default, the top one. */
  layer?: number;
}

export const decodingReader: Reader<{ layers: readonly Layer[]; codes: Samples }, Context> = {
  name: "decoding",
  open({ layers, codes }, _, context): ReadBatch {
    const read = context.open(codes);
    const decode = stackDecoder(context, layers);
    return (index) => decode(toSparse(read(index)));
  },
};

/** Columns go by name. Units may have been renamed since, so a heading that is no unit's keeps its place. */
function inUnitOrder(layer: Layer, codes: Samples): Samples {
  const { labels } = codes;
  if (labels === undefined) return codes;
  const units = unitsHeaded(layer, labels);
  const map = units.map((unit, column) => (unit < 0 ? column : unit));
  const moved = map.findIndex((unit, column) => unit !== column);
  if (moved < 0) return codes;
  if (!units.includes(-1) && new Set(map).size === map.length)
    return withColumnsMoved(codes, map, layer.units);
  const stray = labels.filter((_, column) => units[column] < 0 || units.indexOf(units[column]) < column);
  throw badInput(
    codes.name,
    `column ${moved + 1} is unit ${map[moved]}, so columns go by name, but no unit is left for ${listed(stray)}; correct the heading`,
  );
}

/** The result of `decode`, computed each time it is read and never stored. */
export function decodeLazily(net: Net, codes: Samples, layer?: number): Samples {
  checkNet("net", net);
  checkSamples(codes);
  const index = checkLayer(net, layer);
  const { units } = net.layers[index];
  if (codes.columns !== units) {
    const fitting = net.layers.findIndex((other) => other.units === codes.columns);
    const hint = fitting < 0 ? "" : ` (layer ${fitting} has ${codes.columns})`;
    throw badInput(codes.name, `has ${codes.columns} columns, but layer ${index} has ${units} units${hint}`);
  }
  if (codes.kind !== "binary") throw badInput(codes.name, "codes must hold only 0 and 1");
  const layers = net.layers.slice(0, index + 1).map(shareLayer);
  const origin = originOf(decodingReader, { layers, codes: inUnitOrder(net.layers[index], codes) });
  return { rows: codes.rows, ...describeOutput(net), name: "samples", origin };
}

/**
 * Runs codes down through a net, and gives the samples that they stand for, without noise. A logistic
 * layer takes its likeliest state, given the layer above.
 *
 * @example
 * const clean = await decode(net, await encode(net, noisy));
 */
export async function decode(net: Net, codes: Samples, options: DecodeOptions = {}): Promise<Samples> {
  return materialize(net, (shared) => decodeLazily(shared, codes, options.layer), "decode", options);
}
