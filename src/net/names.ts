/* The names that people give to units. */

import { CofireError } from "../errors.js";
import { counted } from "../format.js";
import { fold, placesByFold } from "../matrix/fold.js";
import { badOption } from "../options.js";
import { checkLayer, checkNet } from "./layers.js";
import type { Layer, Net } from "./net.js";

export interface NameOptions {
  /** The layer of the units. By default, layer 0. */
  layer?: number;
}

/** What a unit without a name goes by. */
const NUMBERED = /^(?:unit )?(\d+)$/i;

export function nameOf({ names }: Layer, unit: number): string | undefined {
  return names?.[unit] ?? undefined;
}

/** The unit's name, or else "unit 3". */
export function titleOf(layer: Layer, unit: number): string {
  return nameOf(layer, unit) ?? `unit ${unit}`;
}

/** The name of a node below layer `index`: a column's label, or a unit's name. */
export function childNameOf({ layers, labels }: Net, index: number, node: number): string | undefined {
  return index === 0 ? labels?.[node] : nameOf(layers[index - 1], node);
}

/** The labels of a layer's codes, if any unit has a name. A file from elsewhere may repeat one, and labels must differ. */
export function codeLabels(layer: Layer): { labels?: string[] } {
  if (!layer.names?.some((name) => name !== null)) return {};
  const titles = layer.names.map((_, unit) => titleOf(layer, unit));
  const distinct = new Set(titles).size === titles.length;
  return { labels: distinct ? titles : titles.map((title, unit) => `${title} (${unit})`) };
}

/** Per heading of a file of codes, the unit that it names, or −1. */
export function unitsHeaded(layer: Layer, headings: readonly string[]): Int32Array {
  const titles = codeLabels(layer).labels ?? [];
  const [exact, folded] = [new Map(titles.map((title, unit) => [title, unit])), placesByFold(titles)];
  // Other programs number their columns from 1.
  const fromZero = headings.includes("0");
  return Int32Array.from(headings, (heading) => {
    const number = fromZero || !/^\d+$/.test(heading) ? Number(NUMBERED.exec(heading)?.[1]) : Number.NaN;
    return exact.get(heading) ?? folded.get(fold(heading)) ?? (number < layer.units ? number : -1);
  });
}

function unitCalled(layer: Layer, index: number, key: string): number {
  const number = NUMBERED.exec(key)?.[1];
  const unit = number === undefined ? (layer.names?.indexOf(key) ?? -1) : Number(number);
  if (unit >= 0 && unit < layer.units) return unit;
  const why = number === undefined ? "" : `: it has ${counted(layer.units, "unit")}, numbered from 0`;
  throw new CofireError("BAD_INPUT", `layer ${index} has no unit ${number ?? JSON.stringify(key)}${why}`);
}

function checkName(name: unknown): string | null {
  if (name !== null && typeof name !== "string") throw badOption("a name", "a string or null", name);
  const trimmed = name?.trim() || null;
  if (trimmed !== null && NUMBERED.test(trimmed)) throw badOption("a name", "more than a number", name);
  return trimmed;
}

/**
 * A copy of the net in which some units have new names. Each key is a unit's number or its present name, and null
 * takes a name away. No two units of a layer may share one.
 *
 * @example
 * await saveNet(nameUnits(net, { 0: "developer", 3: "support" }), "net.npz");
 */
export function nameUnits(
  net: Net,
  given: Readonly<Record<number | string, string | null>>,
  options: NameOptions = {},
): Net {
  checkNet("net", net);
  if (typeof given !== "object" || given === null || given instanceof Map)
    throw badOption("names", 'an object such as { 0: "developer" }', given);
  const index = checkLayer(net, options.layer ?? 0);
  const layer = net.layers[index];
  const names = Array.from({ length: layer.units }, (_, unit) => nameOf(layer, unit) ?? null);
  const named = Object.entries(given).map(([key, name]) => {
    const unit = unitCalled(layer, index, key.trim());
    names[unit] = checkName(name);
    return unit;
  });
  for (const name of named.map((unit) => names[unit])) {
    const [first, last] = [names.indexOf(name), names.lastIndexOf(name)];
    if (name === null || first === last) continue;
    throw new CofireError(
      "BAD_INPUT",
      `units ${first} and ${last} of layer ${index} would both be named ${JSON.stringify(name)}`,
    );
  }
  const { names: _, ...unnamed } = layer;
  const renamed = names.some((name) => name !== null) ? { ...unnamed, names } : unnamed;
  return { ...net, layers: net.layers.with(index, renamed) };
}
