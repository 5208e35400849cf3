/* Deletes a unit on trial, without changing the description, and prices the result. */

import type { Context } from "../../engine/task.js";
import { evenPicks, rowLength, rowOf } from "../../matrix/lists.js";
import {
  CANCELLED,
  CLASSES,
  classOf,
  DRIVEN,
  edgeTo,
  endOf,
  isNegative,
  missAt,
  nodeOf,
} from "../../net/encode/cells.js";
import { type CodeModel, PATIENCE, ThresholdEncoder } from "../../net/encode/threshold.js";
import { missCost, type Prices, unitCost } from "./cost.js";
import { cellsIn, missesIn, type View } from "./description.js";
import { nodeFitOf } from "./loyal.js";
import type { NodeFit } from "./node.js";
import { TIDY } from "./settings.js";

/** A unit that the description is cheaper without. */
export interface Verdict {
  readonly unit: number;
  /** The step that lets other units take over: by firing in its samples, or by adopting its children. */
  readonly by: "encode" | "refit";
  /** Those other units. They must stay. */
  readonly heirs: number[];
}

/** What encoding some of a unit's samples without it changes. */
interface Changes {
  /** The unit's samples for each that was tried. */
  readonly scale: number;
  readonly uses: Map<number, number>;
  readonly misses: Map<number, number>;
  /** Per node with new driven zeros, the units that are on in all of them. */
  readonly culprits: Map<number, number[]>;
}

function add(counts: Map<number, number>, key: number, change: number): void {
  counts.set(key, (counts.get(key) ?? 0) + change);
}

export class Trials {
  readonly #encoder: ThresholdEncoder;
  readonly #fit: NodeFit;

  constructor(
    context: Context,
    private readonly view: View,
    private readonly model: CodeModel,
    private readonly prices: Prices,
  ) {
    this.#encoder = new ThresholdEncoder(context, model);
    // A fragment that hides a node's false zeros makes that node look flawless, and itself indispensable.
    this.#encoder.setNoiseFloor([0, 0, prices.errorRates[DRIVEN]]);
    this.#fit = nodeFitOf(context, view, prices);
  }

  judge(unit: number): Verdict | undefined {
    const isCommon = rowLength(this.view.uses, unit) > TIDY.maxTried;
    const isCleared =
      !this.#hasStandIns(unit) || (isCommon && !this.#withoutByEncoding(unit, TIDY.maxTried / 4));
    return (
      (isCleared ? undefined : this.#withoutByEncoding(unit, TIDY.maxTried)) ?? this.#withoutByRefitting(unit)
    );
  }

  /** Whether another unit takes this one's place in any of a few of its samples. */
  #hasStandIns(unit: number): boolean {
    const { codes, misses, uses } = this.view;
    const encoder = this.#encoder;
    let found = false;
    encoder.setRate(unit, 0);
    for (const sample of evenPicks(rowOf(uses, unit), TIDY.trialProbes)) {
      encoder.load(codes, misses, sample);
      encoder.repair("none");
      const before = rowOf(codes, sample);
      found ||= encoder.code.subarray(0, encoder.codeLength).some((other) => !before.includes(other));
    }
    encoder.setRate(unit, this.model.rates[unit]);
    return found;
  }

  #withoutByEncoding(unit: number, most: number): Verdict | undefined {
    const { uses, children, samples } = this.view;
    const changes = this.#encodeWithout(unit, most);
    const nodes = new Set<number>();
    let extra = -this.prices.edge * rowLength(children, unit);
    for (const [other, change] of changes.uses) {
      const before = rowLength(uses, other);
      const after = other === unit ? 0 : Math.max(0, before + changes.scale * change);
      extra += unitCost(after, samples) - unitCost(before, samples);
      for (const edge of rowOf(children, other)) nodes.add(endOf(edge));
    }
    const extras = [...nodes].map((node) => ({ node, cost: this.#extraAt(node, changes) }));
    for (const { cost } of extras) extra += cost;
    // A fragment may fire just where some of its whole's children are cancelled, and so hide those negative edges.
    const mendable = extras.filter(
      ({ node, cost }) => cost > this.prices.edge && changes.culprits.get(node)?.length,
    );
    let hope = mendable.reduce((sum, { cost }) => sum + cost - this.prices.edge, 0);
    for (const { node, cost } of mendable) {
      if (extra < 0 || extra >= hope) break;
      hope -= cost - this.prices.edge;
      if (this.#canCancel(node, changes.culprits.get(node) as number[])) extra -= cost - this.prices.edge;
    }
    if (extra >= 0) return undefined;
    return {
      unit,
      by: "encode",
      heirs: [...changes.uses].filter(([, change]) => change > 0).map(([other]) => other),
    };
  }

  #encodeWithout(unit: number, most: number): Changes {
    const { codes, misses, uses } = this.view;
    const encoder = this.#encoder;
    const tried = evenPicks(rowOf(uses, unit), most);
    const scale = rowLength(uses, unit) / tried.length;
    const changes: Changes = { scale, uses: new Map(), misses: new Map(), culprits: new Map() };
    encoder.setRate(unit, 0);
    for (const sample of tried) {
      encoder.load(codes, misses, sample);
      encoder.repair("all", tried.length <= TIDY.fewUses && this.model.thresholds ? PATIENCE : 0);
      const code = encoder.code.subarray(0, encoder.codeLength);
      forEachDifference(rowOf(codes, sample), code, (other, change) => add(changes.uses, other, change));
      forEachDifference(
        rowOf(misses, sample),
        encoder.misses.subarray(0, encoder.missCount),
        (miss, change) => {
          add(changes.misses, miss, change);
          if (change < 0 || classOf(miss) !== DRIVEN || !this.view.negative) return;
          const common = changes.culprits.get(nodeOf(miss)) ?? [...code];
          changes.culprits.set(
            nodeOf(miss),
            common.filter((other) => code.includes(other)),
          );
        },
      );
    }
    encoder.setRate(unit, this.model.rates[unit]);
    return changes;
  }

  /** How much more a node's misses cost after the trial's repairs. */
  #extraAt(node: number, { misses: missChanges, scale }: Changes): number {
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

  /** Whether one of these units could have a negative edge to the node without breaking a cell. */
  #canCancel(node: number, units: readonly number[]): boolean {
    const { column } = this.#fit;
    column.load(node);
    const parents = column.edges.map(endOf);
    return units.some((unit) => !parents.includes(unit) && column.tryEdge(edgeTo(unit, true), 1, 0));
  }

  #withoutByRefitting(unit: number): Verdict | undefined {
    const { children, uses, samples } = this.view;
    const fit = this.#fit;
    const heirs = new Set<number>();
    let extra = -unitCost(rowLength(uses, unit), samples);
    fit.retired[unit] = 1;
    for (const edge of rowOf(children, unit)) {
      fit.load(endOf(edge));
      const { cost } = fit;
      // A new negative edge could carve the unit's samples out of a commoner unit's, and hide it for good.
      fit.improve({ negative: isNegative(edge) });
      extra += fit.cost - cost;
      for (const gained of fit.gained) heirs.add(endOf(gained));
      if (extra > 0) break;
    }
    fit.retired[unit] = 0;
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
