/* Deletes a unit on trial, without changing the description, and prices the result. */

import type { Context } from "../../engine/task.js";
import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import { CANCELLED, CLASSES, DRIVEN, endOf, isNegative, missAt } from "../../net/encode/cells.js";
import { type CodeModel, ThresholdEncoder } from "../../net/encode/threshold.js";
import { missCost, type Prices, unitCost } from "./cost.js";
import { cellsIn, missesIn, type View } from "./description.js";
import { NodeFit } from "./node.js";

/** A unit that the description is cheaper without. */
export interface Verdict {
  readonly unit: number;
  /** The step that lets other units take over: by firing in its samples, or by adopting its children. */
  readonly by: "encode" | "refit";
  /** Those other units. They must stay. */
  readonly heirs: number[];
}

/** Samples that show whether a full trial by encoding has any hope. */
const PROBES = 4;
/** A trial by encoding takes this many of the unit's samples to stand for all. */
const MAX_TRIED = 64;

function add(counts: Map<number, number>, key: number, change: number): void {
  counts.set(key, (counts.get(key) ?? 0) + change);
}

export class Trials {
  readonly #encoder: ThresholdEncoder;
  readonly #fit: NodeFit;
  readonly #retired: Uint8Array;

  constructor(
    context: Context,
    private readonly view: View,
    private readonly model: CodeModel,
    private readonly prices: Prices,
  ) {
    this.#encoder = new ThresholdEncoder(context, model);
    // A fragment that hides a node's false zeros makes that node look flawless, and itself indispensable.
    this.#encoder.setNoiseFloor([0, 0, prices.errorRates[DRIVEN]]);
    this.#fit = new NodeFit(view, prices);
    this.#retired = new Uint8Array(view.units);
  }

  judge(unit: number): Verdict | undefined {
    return this.#withoutByEncoding(unit) ?? this.#withoutByRefitting(unit);
  }

  /** Whether another unit takes this one's place in any of a few of its samples. */
  #hasStandIns(unit: number): boolean {
    const { codes, misses, uses } = this.view;
    const encoder = this.#encoder;
    let found = false;
    encoder.setRate(unit, 0);
    for (const sample of evenPicks(rowOf(uses, unit), PROBES)) {
      encoder.load(codes, misses, sample);
      encoder.repair("none");
      const before = rowOf(codes, sample);
      found ||= encoder.code.subarray(0, encoder.codeLength).some((other) => !before.includes(other));
    }
    encoder.setRate(unit, this.model.rates[unit]);
    return found;
  }

  #withoutByEncoding(unit: number): Verdict | undefined {
    if (!this.#hasStandIns(unit)) return undefined;
    const { codes, misses, uses, children, samples } = this.view;
    const encoder = this.#encoder;
    const useChanges = new Map<number, number>();
    const missChanges = new Map<number, number>();
    const switched = new Set<number>();
    encoder.setRate(unit, 0);
    const tried = evenPicks(rowOf(uses, unit), MAX_TRIED);
    const scale = rowLength(uses, unit) / tried.length;
    for (const sample of tried) {
      encoder.load(codes, misses, sample);
      encoder.repair();
      forEachDifference(
        rowOf(codes, sample),
        encoder.code.subarray(0, encoder.codeLength),
        (other, change) => {
          add(useChanges, other, change);
          switched.add(other);
        },
      );
      forEachDifference(
        rowOf(misses, sample),
        encoder.misses.subarray(0, encoder.missCount),
        (miss, change) => add(missChanges, miss, change),
      );
    }
    encoder.setRate(unit, this.model.rates[unit]);
    let extra = -this.prices.edge * rowLength(children, unit);
    const nodes = new Set<number>();
    for (const [other, change] of useChanges) {
      const before = rowLength(uses, other);
      extra +=
        unitCost(other === unit ? 0 : Math.max(0, before + scale * change), samples) -
        unitCost(before, samples);
      for (const edge of rowOf(children, other)) nodes.add(endOf(edge));
    }
    for (const node of nodes) extra += this.#extraAt(node, missChanges, scale);
    if (extra >= 0) return undefined;
    return {
      unit,
      by: "encode",
      heirs: [...switched].filter((other) => (useChanges.get(other) as number) > 0),
    };
  }

  /** How much more a node's misses cost after the trial's repairs. */
  #extraAt(node: number, missChanges: Map<number, number>, scale: number): number {
    const cancelled = this.#encoder.takeTally(node, CANCELLED);
    const driven = this.#encoder.takeTally(node, DRIVEN);
    const cellChanges = [-cancelled - driven, cancelled, driven];
    let extra = 0;
    for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
      const misses = missesIn(this.view, node, cellClass);
      const cells = cellsIn(this.view, node, cellClass);
      const prior = this.prices.priors[cellClass];
      const newMisses = Math.max(0, misses + scale * (missChanges.get(missAt(node, cellClass)) ?? 0));
      const newCells = Math.max(newMisses, cells + scale * cellChanges[cellClass]);
      extra += missCost(newMisses, newCells, prior) - missCost(misses, cells, prior);
    }
    return extra;
  }

  #withoutByRefitting(unit: number): Verdict | undefined {
    const { children, uses, samples } = this.view;
    const fit = this.#fit;
    const heirs = new Set<number>();
    let extra = -unitCost(rowLength(uses, unit), samples);
    this.#retired[unit] = 1;
    for (const edge of rowOf(children, unit)) {
      fit.load(endOf(edge));
      const { cost } = fit;
      // A new negative edge could carve the unit's samples out of a commoner unit's, and hide it for good.
      fit.improve({ negative: isNegative(edge), retired: this.#retired });
      extra += fit.cost - cost;
      for (const gained of fit.gained) heirs.add(endOf(gained));
      if (extra > 0) break;
    }
    this.#retired[unit] = 0;
    return extra > 0 ? undefined : { unit, by: "refit", heirs: [...heirs] };
  }
}

/** Calls `visit` with −1 for each item only in `before`, and with 1 for each only in `after`. */
function forEachDifference(
  before: Int32Array,
  after: Int32Array,
  visit: (item: number, change: number) => void,
): void {
  const old = before.toSorted();
  after.sort();
  for (let i = 0, j = 0; i < old.length || j < after.length; ) {
    if (j === after.length || old[i] < after[j]) visit(old[i++], -1);
    else if (i === old.length || after[j] < old[i]) visit(after[j++], 1);
    else {
      i++;
      j++;
    }
  }
}
