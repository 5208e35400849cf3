import { type CsvRow, shortFloat, toCsv } from "../io/csv.js";
import type { Layer, Net } from "../net/net.js";
import { byImportance } from "../report/importance.js";
import { counted, percent, rough } from "./format.js";

/** A unit as `show` presents it. Children go by name where they have one. */
interface Unit {
  readonly unit: number;
  readonly rate?: number;
  readonly children: readonly (string | number)[];
  readonly weights: readonly number[];
}

const EDGES_PER_CHUNK = 2 ** 12;

/** A layer's units, in the order of their numbers. */
export function* unitsOf(net: Net, index: number): Generator<Unit> {
  for (let unit = 0; unit < net.layers[index].units; unit++) yield describe(net, index, unit);
}

/** Each layer's `limit` most important units as text, from the top layer down. */
export function* unitLines(net: Net, limit: number): Generator<string> {
  for (const [index, layer] of [...net.layers.entries()].reverse()) {
    if (layer.units === 0) continue;
    yield "";
    yield `Layer ${index}:`;
    for (const unit of byImportance(layer).subarray(0, limit))
      yield* linesOf(describe(net, index, unit), layer);
    if (layer.units > limit) yield `  and ${counted(layer.units - limit, "more unit")}, which --all lists`;
  }
}

export async function* edgesCsv(net: Net): AsyncGenerator<string> {
  const rows: CsvRow[] = [["layer", "unit", "child", "weight"]];
  for (const index of net.layers.keys()) {
    for (const { unit, children, weights } of unitsOf(net, index)) {
      for (const [i, child] of children.entries()) rows.push([index, unit, child, weights[i]]);
      if (rows.length >= EDGES_PER_CHUNK) yield await toCsv(rows.splice(0));
    }
  }
  yield await toCsv(rows);
}

function describe({ layers, labels }: Net, index: number, unit: number): Unit {
  const { indptr, indices, weights, rates } = layers[index];
  const names = index === 0 ? labels : undefined;
  const edges = [indptr[unit], indptr[unit + 1]] as const;
  return {
    unit,
    rate: rates && shortFloat(rates[unit]),
    children: Array.from(indices.subarray(...edges), (node) => names?.[node] ?? node),
    weights: Array.from(weights.subarray(...edges), shortFloat),
  };
}

function* linesOf({ unit, rate, children, weights }: Unit, { activation }: Layer): Generator<string> {
  yield rate === undefined ? `  unit ${unit}` : `  unit ${unit}, on in ${percent(rate)} of samples`;
  const plain = activation === "threshold" && weights.every((weight) => Math.abs(weight) === 1);
  const entries = children.map((child, i) => (plain ? child : `${child} (${rough(weights[i])})`));
  const positive = entries.filter((_, i) => weights[i] > 0);
  const negative = entries.filter((_, i) => weights[i] < 0);
  if (positive.length > 0) yield `    + ${positive.join(", ")}`;
  if (negative.length > 0) yield `    - ${negative.join(", ")}`;
}
