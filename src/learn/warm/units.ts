/* Adds units, takes composites apart, and drops the units that have come to nothing or are another's twin. */

import { listsFrom, rowOf, transpose } from "../../matrix/lists.js";
import { descending } from "../../matrix/order.js";
import { edgeTo, endOf, isNegative } from "../../net/encode/cells.js";
import { countOnes, uniteColumns } from "../../net/gibbs/planes.js";
import type { Model } from "./model.js";
import { FAIR_RETURN, SHARE } from "./refit.js";
import { SEED_SIZE } from "./seeds.js";

/** Units whose edges have a higher cosine are one. A unit with this share of its edges in another lies within it. */
const ALIKE = 0.7;
/** A part of a composite has this share of the usual unit's children, and of the composite's uses. Fragments have less. */
const PART = { size: 0.5, uses: 0.2 };
/** A unit with this many times the usual children stands for a whole group, and would keep its members from forming. */
const GROUP_SIZE = 3;

interface Unit {
  readonly edges: readonly number[];
  /** The model's units whose uses this one takes over. */
  readonly sources: number[];
  readonly uses: number;
  readonly gain: number;
  readonly share: number;
}

function unitsOf({ codes, parents, returns, shares }: Model): Unit[] {
  const bySign = transpose(parents, 2 * codes.columns);
  return Array.from(countOnes(codes), (uses, unit) => ({
    edges: [false, true].flatMap((negative) =>
      Array.from(rowOf(bySign, edgeTo(unit, negative)), (node) => edgeTo(node, negative)),
    ),
    sources: [unit],
    uses,
    gain: returns[unit],
    share: shares[unit],
  }));
}

function withUnits(model: Model, units: readonly Unit[]): Model {
  const parents: number[][] = Array.from({ length: model.bits.columns }, () => []);
  for (const [unit, { edges }] of units.entries()) {
    for (const edge of edges) parents[endOf(edge)].push(edgeTo(unit, isNegative(edge)));
  }
  return {
    ...model,
    parents: listsFrom(parents),
    codes: uniteColumns(
      model.codes,
      units.map(({ sources }) => sources),
    ),
    returns: Float32Array.from(units, ({ gain }) => gain),
    shares: Float32Array.from(units, ({ share }) => share),
  };
}

/** @param seeds per new unit, its positive children */
export function addUnits(model: Model, seeds: readonly number[][]): Model {
  const added = seeds.map((nodes) => ({
    edges: nodes.map((node) => edgeTo(node, false)),
    sources: [],
    uses: 0,
    gain: 0,
    share: SHARE.first,
  }));
  return withUnits(model, [...unitsOf(model), ...added]);
}

function sizeOf({ edges }: Unit): number {
  return edges.reduce((size, edge) => size + Number(!isNegative(edge)), 0);
}

/** Per unit, the others whose edges have a product of at least 2 with its own, and those products. */
function overlapsOf({ parents }: Model, units: readonly Unit[]): Map<number, number>[] {
  const products = new Int32Array(units.length);
  const { indptr, indices } = parents;
  return units.map(({ edges }, unit) => {
    const met: number[] = [];
    for (const edge of edges) {
      for (let i = indptr[endOf(edge)]; i < indptr[endOf(edge) + 1]; i++) {
        const other = endOf(indices[i]);
        products[other] += isNegative(edge) === isNegative(indices[i]) ? 1 : -1;
        if (products[other] === 2 && other !== unit) met.push(other);
      }
    }
    const overlaps = new Map(met.map((other) => [other, products[other]]));
    products.fill(0);
    return overlaps;
  });
}

/** The lower quartile of the sizes of the units that have done well. The larger ones may all be groups. */
function usualSize(units: readonly Unit[]): number {
  const sizes = Int32Array.from(
    units.filter(({ gain }) => gain > FAIR_RETURN),
    sizeOf,
  ).sort();
  return sizes[sizes.length >> 2] ?? Number.POSITIVE_INFINITY;
}

/**
 * One layer's cost favours a composite of units that fire together, so each one hands its parts their edges and its uses.
 *
 * @param isLast whether the small units that don't pay have had their chance
 */
export function tidyUnits(model: Model, isLast: boolean): Model {
  const units = unitsOf(model);
  const overlaps = overlapsOf(model, units);
  const usual = usualSize(units);
  const kept = new Map<number, Unit>();
  for (const place of descending(units.length, (own) => units[own].edges.length * units[own].uses)) {
    const { edges, gain, uses } = units[place];
    const isPart = (other: Unit, product: number): boolean =>
      product >= ALIKE * other.edges.length &&
      product <= ALIKE * edges.length &&
      other.gain > 1 &&
      sizeOf(other) >= PART.size * usual &&
      other.uses >= PART.uses * uses;
    const isTwin = (other: number, product: number): boolean =>
      kept.get(other) === units[other] &&
      product > ALIKE * Math.sqrt(edges.length * units[other].edges.length);
    const met = [...overlaps[place]];
    const parts = met
      .filter(([other, product]) => isPart(units[other], product))
      .map(([other]) => units[other]);
    for (const part of parts) part.sources.push(place);
    const inParts = new Set(parts.flatMap((part) => part.edges));
    const unit =
      parts.length === 0
        ? units[place]
        : { ...units[place], edges: edges.filter((edge) => !inParts.has(edge)) };
    const failed = uses === 0 || (isLast && gain < 1 && edges.length < 2 * SEED_SIZE);
    if (failed || sizeOf(unit) < 2 || sizeOf(unit) > GROUP_SIZE * usual) continue;
    const twin = parts.length > 0 ? undefined : met.find(([other, product]) => isTwin(other, product));
    if (twin === undefined) kept.set(place, unit);
    else units[twin[0]].sources.push(place);
  }
  return withUnits(model, [...kept.values()]);
}
