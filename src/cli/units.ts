import { type CsvRow, shortFloat, toCsv } from "../io/csv.js";
import { rowLength } from "../matrix/lists.js";
import { edgesInOrder } from "../net/edges.js";
import { childNameOf, nameOf } from "../net/names.js";
import type { Layer, Net } from "../net/net.js";
import { changeMarks } from "../report/changes.js";
import { byImportance, leadingEdges } from "../report/importance.js";
import { thresholdMark, thresholdsSentence, unitPhrase } from "../report/sentences.js";
import { counted, percent, rough, whole } from "./format.js";

/** A unit as `show` presents it. Observed children go by name where they have one, and units by number. */
interface Unit {
  readonly unit: number;
  readonly name?: string;
  readonly rate?: number;
  readonly children: readonly (string | number)[];
  readonly weights: readonly number[];
}

const EDGES_PER_CHUNK = 2 ** 12;

/** A layer's units, in the order of their numbers. */
export function* unitsOf(net: Net, index: number): Generator<Unit> {
  for (let unit = 0; unit < net.layers[index].units; unit++) yield describe(net, index, unit);
}

/** Each layer's `limit` most important units as text, from the top layer down. With no limit, no child is left out either. */
export function* unitLines(net: Net, limit: number): Generator<string> {
  for (const [index, layer] of [...net.layers.entries()].reverse()) {
    if (layer.units === 0) continue;
    yield "";
    yield `Layer ${index}:`;
    const thresholds = thresholdsSentence(layer);
    if (thresholds) yield `  ${thresholds}`;
    const marks = changeMarks(net, index);
    const doubtful = new Set(net.report?.layers[index]?.doubtful);
    for (const unit of byImportance(layer).subarray(0, limit)) {
      yield* linesOf(net, index, unit, limit === Number.POSITIVE_INFINITY);
      if (doubtful.has(unit)) yield "    (doubtful)";
      if (marks.has(unit)) yield `    (${marks.get(unit)})`;
    }
    if (layer.units > limit) yield `  and ${counted(layer.units - limit, "more unit")}, which --all lists`;
  }
}

export async function* edgesCsv(net: Net): AsyncGenerator<string> {
  const named = net.layers.some(({ names }) => names !== undefined);
  const rows: CsvRow[] = [["layer", "unit", "child", "weight", ...(named ? ["name", "childName"] : [])]];
  for (const index of net.layers.keys()) {
    for (const { unit, name = "", children, weights } of unitsOf(net, index)) {
      for (const [i, child] of children.entries()) {
        const childName = typeof child === "string" ? child : (childNameOf(net, index, child) ?? "");
        rows.push([index, unit, child, weights[i], ...(named ? [name, childName] : [])]);
      }
      if (rows.length >= EDGES_PER_CHUNK) yield await toCsv(rows.splice(0));
    }
  }
  yield await toCsv(rows);
}

/** A threshold or logistic layer's thresholds, if any is not 0. */
export function thresholdsOf({ thresholds }: Layer): Iterable<number> | undefined {
  return thresholds && Array.from(thresholds, shortFloat).values();
}

function childAt({ layers, labels }: Net, index: number, edge: number): string | number {
  const node = layers[index].indices[edge];
  return (index === 0 ? labels?.[node] : undefined) ?? node;
}

/** A logistic unit's edges go by weight, and any other's by node. */
function edgesOf(layer: Layer, unit: number): number[] {
  if (layer.activation === "logistic") return edgesInOrder(layer, unit);
  return Array.from({ length: rowLength(layer, unit) }, (_, i) => layer.indptr[unit] + i);
}

function describe(net: Net, index: number, unit: number): Unit {
  const layer = net.layers[index];
  const edges = edgesOf(layer, unit);
  return {
    unit,
    name: nameOf(layer, unit),
    rate: layer.rates && shortFloat(layer.rates[unit]),
    children: edges.map((edge) => childAt(net, index, edge)),
    weights: edges.map((edge) => shortFloat(layer.weights[edge])),
  };
}

function* linesOf(net: Net, index: number, unit: number, all: boolean): Generator<string> {
  const layer = net.layers[index];
  const { activation, indices, weights, rates } = layer;
  const firing = rates ? `, on in ${percent(shortFloat(rates[unit]))} of samples` : "";
  yield `  ${unitPhrase(layer, unit)}${firing}`;
  const edges = edgesOf(layer, unit);
  const shown = all || activation !== "logistic" ? edges : leadingEdges(layer, unit);
  const plain = activation === "threshold" && edges.every((edge) => Math.abs(weights[edge]) === 1);
  const entry = (edge: number): string =>
    `${childNameOf(net, index, indices[edge]) ?? indices[edge]}${plain ? "" : ` (${rough(shortFloat(weights[edge]))})`}${thresholdMark(layer, indices[edge])}`;
  for (const [symbol, sign] of Object.entries({ "+": 1, "-": -1 })) {
    const hasSign = (edge: number): boolean => Math.sign(weights[edge]) === sign;
    const entries = shown.filter(hasSign).map(entry);
    const more = edges.filter(hasSign).length - entries.length;
    if (entries.length > 0)
      yield `    ${symbol} ${entries.join(", ")}${more > 0 ? ` and ${whole(more)} more` : ""}`;
  }
}
