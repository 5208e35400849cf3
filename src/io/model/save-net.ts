import { Job } from "../../engine/job.js";
import type { Net } from "../../net/net.js";
import { withoutZeroThresholds } from "../../net/rules.js";
import { badOption } from "../../options.js";
import { writeAtomically } from "../atomic.js";
import { checkReplaceable, type SaveOptions } from "../replace.js";
import { checkModel, formatOf } from "./format.js";

/**
 * Writes a model file, whole or not at all. Without a path, it gives the file's bytes. Equal nets give equal
 * bytes.
 *
 * @example
 * await saveNet(net, "net.npz");
 * const bytes = await saveNet(net);
 */
export function saveNet(net: Net, path: string, options?: SaveOptions): Promise<undefined>;
export function saveNet(net: Net, path?: undefined, options?: SaveOptions): Promise<Uint8Array>;
export async function saveNet(
  net: Net,
  path?: string,
  options: SaveOptions = {},
): Promise<Uint8Array | undefined> {
  const job = new Job(options);
  if (!Array.isArray(net?.layers)) throw badOption("net", "a net", net);
  checkModel("net", net);
  if (path !== undefined) await checkReplaceable(path, "a model", options);
  const { npzChunks, vector } = await import("../numpy/write-npz.js");
  const layers = net.layers.map(withoutZeroThresholds);
  const arrays = [
    vector("meta", "|u1", Buffer.from(metaOf(net))),
    ...layers.flatMap(({ units, nodes, indptr, indices, weights, thresholds, rates, noise }, i) => [
      vector(`layer${i}_shape`, "<i4", Int32Array.of(units, nodes)),
      vector(`layer${i}_indptr`, "<i4", indptr),
      vector(`layer${i}_indices`, "<i4", indices),
      vector(`layer${i}_weights`, "<f4", weights),
      ...(thresholds ? [vector(`layer${i}_thresholds`, "<f4", thresholds)] : []),
      ...(rates ? [vector(`layer${i}_rates`, "<f4", rates)] : []),
      ...(noise ? [vector(`layer${i}_noise`, "<f4", noise)] : []),
    ]),
  ];
  const chunks = npzChunks(arrays, () => job.pause());
  if (path !== undefined) return writeAtomically(path, chunks, options.signal).then(() => undefined);
  const parts: Buffer[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return Buffer.concat(parts);
}

function metaOf(net: Net): string {
  const { layers, topActive, topCorrelation, labels, report } = net;
  const meta = {
    format: formatOf(net),
    layers: layers.map(({ activation, exact, names }) => ({ activation, exact, names })),
    topActive,
    topCorrelation,
    labels,
    report,
  };
  return JSON.stringify(meta, sortKeys);
}

/** The order in which an object's fields were set must not show in the file. */
function sortKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
