/*
 * Encodes under a layer that was learned with `exact`. A code never turns on a node that its sample has off,
 * and turns on as many of the others as the units allow.
 *
 * A *plain* unit has only edges of weight 1, so it is safe in any sample that holds all its children. The
 * ordinary encoder proposes a code from the units up to the last that is not plain, and plain units cover what
 * that leaves. A plain unit added at the end thus never spoils a sample that was reproduced.
 *
 * Under thresholds a plain unit may be on while some of its children are off, so every unit makes proposals.
 * A node with a negative threshold stays on unless a proposed unit turns it off.
 */

import { toSparse } from "../../matrix/batch.js";
import { type Lists, ListsBuilder, listsFrom, rowLength, rowOf, transpose } from "../../matrix/lists.js";
import type { Layer } from "../net.js";
import { withoutZeroThresholds } from "../rules.js";
import type { Encoder } from "./layer.js";

/** A sum of real weights this close to its threshold could round either way in the decoder's 32-bit floats. */
const DOUBT = 1e-5;

export function isPlain({ indptr, weights }: Layer, unit: number): boolean {
  for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) if (weights[edge] !== 1) return false;
  return true;
}

/** The units that make proposals. Rates and noise are left out, since they are measured from the final codes. */
function proposers(layer: Layer): Layer {
  let units = layer.units;
  while (!layer.thresholds && units > 0 && isPlain(layer, units - 1)) units--;
  const edges = layer.indptr[units];
  return {
    activation: "threshold",
    units,
    nodes: layer.nodes,
    indptr: layer.indptr.subarray(0, units + 1),
    indices: layer.indices.subarray(0, edges),
    weights: layer.weights.subarray(0, edges),
    thresholds: layer.thresholds,
  };
}

/** Per node, some plain units. Each is filed under its child with the fewest parents, so few are ever tried. */
function filePlainUnits(layer: Layer): Lists {
  const parents = new Int32Array(layer.nodes);
  for (const node of layer.indices) parents[node]++;
  const homes = Array.from({ length: layer.units }, (_, unit) =>
    isPlain(layer, unit) && rowLength(layer, unit) > 0
      ? [rowOf(layer, unit).reduce((best, node) => (parents[node] < parents[best] ? node : best))]
      : [],
  );
  return transpose(listsFrom(homes), layer.nodes);
}

class Completer {
  readonly #filed: Lists;
  /** Per node: its bit in the sample, its sum under the code, and how many chosen plain units have it. */
  readonly #on: Uint8Array;
  readonly #sums: Float64Array;
  readonly #covers: Int32Array;

  constructor(private readonly layer: Layer) {
    this.#filed = filePlainUnits(layer);
    this.#on = new Uint8Array(layer.nodes);
    this.#sums = new Float64Array(layer.nodes);
    this.#covers = new Int32Array(layer.nodes);
  }

  complete(ones: Int32Array, proposal: Iterable<number>): Int32Array {
    for (const node of ones) this.#on[node] = 1;
    const kept = this.#withoutHarm([...proposal]);
    const contained = this.#contained(ones);
    const others = this.layer.thresholds ? contained.filter((unit) => !kept.includes(unit)) : contained;
    const code = Int32Array.from(kept.concat(this.#withoutSpares(others))).sort();
    for (const unit of proposal) for (const node of rowOf(this.layer, unit)) this.#sums[node] = 0;
    for (const node of ones) this.#on[node] = this.#covers[node] = 0;
    return code;
  }

  /** Drops units, the most harmful first, until the only errors left are those that a plain unit can mend. */
  #withoutHarm(code: number[]): number[] {
    for (const unit of code) this.#add(unit, 1);
    for (;;) {
      const harms = code.map((unit) => this.#harm(unit));
      const worst = harms.reduce((most, harm) => Math.max(most, harm), 0);
      if (worst === 0) return code;
      this.#add(code.splice(harms.indexOf(worst), 1)[0], -1);
    }
  }

  #add(unit: number, sign: number): void {
    const { indptr, indices, weights } = this.layer;
    for (let i = indptr[unit]; i < indptr[unit + 1]; i++) this.#sums[indices[i]] += sign * weights[i];
  }

  /** How far the node's sum is above its threshold. */
  #excess(node: number): number {
    return this.#sums[node] - (this.layer.thresholds?.[node] ?? 0);
  }

  /** The zeros that a unit helps to turn on, and the ones that it helps to push out of a plain unit's reach. */
  #harm(unit: number): number {
    const { indptr, indices, weights } = this.layer;
    let harm = 0;
    for (let i = indptr[unit]; i < indptr[unit + 1]; i++) {
      const excess = this.#excess(indices[i]);
      if (this.#on[indices[i]]) harm += Number(weights[i] < 0 && excess + 1 < DOUBT);
      else harm += Number(weights[i] > 0 && excess !== 0 && excess > -DOUBT);
    }
    return harm;
  }

  /** The plain units whose children are all on. */
  #contained(ones: Int32Array): number[] {
    const { indptr, indices } = this.layer;
    const filed = this.#filed;
    const units: number[] = [];
    for (const node of ones) {
      for (let at = filed.indptr[node]; at < filed.indptr[node + 1]; at++) {
        const unit = filed.indices[at];
        let edge = indptr[unit];
        while (edge < indptr[unit + 1] && this.#on[indices[edge]]) edge++;
        if (edge === indptr[unit + 1]) units.push(unit);
      }
    }
    return units;
  }

  /** Drops each unit, the smallest first, whose children are on without it. */
  #withoutSpares(units: number[]): number[] {
    const { layer } = this;
    const covers = this.#covers;
    for (const unit of units) for (const node of rowOf(layer, unit)) covers[node]++;
    units.sort((a, b) => rowLength(layer, a) - rowLength(layer, b) || b - a);
    const hangsOnOne = (node: number): boolean =>
      this.#excess(node) + covers[node] > 0 && this.#excess(node) + (covers[node] - 1) < DOUBT;
    return units.filter((unit) => {
      const children = rowOf(layer, unit);
      if (children.some(hangsOnOne)) return true;
      for (const node of children) covers[node]--;
      return false;
    });
  }
}

/** @param ordinary makes the encoder of a threshold layer that is not exact */
export function exactEncoder(given: Layer, ordinary: (layer: Layer) => Encoder): Encoder {
  const layer = withoutZeroThresholds(given);
  const first = proposers(layer);
  const propose = first.units > 0 ? ordinary(first) : undefined;
  const completer = new Completer(layer);
  return (batch) => {
    const ones = toSparse(batch);
    const proposals = propose?.(ones);
    const codes = new ListsBuilder();
    for (let row = 0; row < ones.rows; row++) {
      codes.addRow(completer.complete(rowOf(ones, row), proposals ? rowOf(proposals, row) : []));
    }
    return codes.finish();
  };
}
