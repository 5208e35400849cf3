import { STRUCTS } from "../../engine/kernels/structs.js";
import type { Context } from "../../engine/task.js";
import { countItems, type ListsBuilder } from "../../matrix/lists.js";
import { CLASSES, DRIVEN, edgeTo, endOf, isNegative, MISS_ROWS, missAt } from "../../net/encode/cells.js";
import { cellsIn, missesIn, type View } from "./description.js";

const FIELDS = STRUCTS.Column;

/* The bits of a cell in assembly/refit/column.ts. */
const MISS = 1;
const POSITIVE_BITS = 0xfffc;
/** Kernels read uses four at a time. */
const SPARE_USES = 3;

/** A cell's outcome is 2 × its class + its bit. */
export const OUTCOMES = 2 * CLASSES;

/**
 * One node's cells over all the working samples, under a set of ±1 edges that can be changed. It lives in one
 * thread's arena, with a copy of every unit's uses.
 */
export class Column {
  /** The cells per outcome. */
  readonly tally: Int32Array;
  readonly record: Int32Array;
  readonly #kernels: Context["kernels"];
  readonly #cells: Int32Array;
  readonly #edges: Int32Array;
  readonly #list: Int32Array;

  constructor(
    { arena, kernels }: Context,
    readonly view: View,
  ) {
    const { samples, units } = view;
    const uses = arena.uninitialized(Int32Array, countItems(view.uses) + SPARE_USES).fill(0, -SPARE_USES);
    uses.set(view.uses.indices);
    this.#kernels = kernels;
    this.#cells = arena.zeros(Int32Array, samples);
    this.#edges = arena.uninitialized(Int32Array, units);
    this.#list = arena.uninitialized(Int32Array, samples + 1);
    this.tally = arena.zeros(Int32Array, OUTCOMES);
    this.record = arena.struct("Column", {
      edgeCount: 0,
      listCount: 0,
      threshold: 0,
      samples,
      useStarts: arena.copy(view.uses.indptr),
      uses,
      cells: this.#cells,
      edges: this.#edges,
      list: this.#list,
      tally: this.tally,
      change: arena.zeros(Int32Array, OUTCOMES),
    });
  }

  /** A copy of the node's edges, seen from the node (see `edgeTo`). */
  get edges(): number[] {
    const edges: number[] = [];
    for (let k = 0; k < this.record[FIELDS.edgeCount.at]; k++) edges.push(this.#edges[k]);
    return edges;
  }

  get threshold(): number {
    return this.record[FIELDS.threshold.at];
  }

  get misses(): number {
    return this.tally[1] + this.tally[3] + this.tally[2 * DRIVEN];
  }

  get ones(): number {
    return this.tally[1] + this.tally[3] + this.tally[2 * DRIVEN + 1];
  }

  cellsIn(cellClass: number): number {
    return this.tally[2 * cellClass] + this.tally[2 * cellClass + 1];
  }

  classOf(sample: number): number {
    return (
      Number((this.#cells[sample] & POSITIVE_BITS) > 0) + Number(this.#cells[sample] >> 16 > this.threshold)
    );
  }

  isOn(sample: number): boolean {
    return (this.#cells[sample] & MISS) !== Number(this.#cells[sample] >> 16 > this.threshold);
  }

  /** Rebuilds a node's cells from its edges and its misses. */
  load(node: number): void {
    const { parents, missed, thresholds } = this.view;
    const { record, tally } = this;
    const list = this.#list;
    this.#kernels.clearColumn(record);
    let count = 0;
    for (let row = edgeTo(node, false); row <= edgeTo(node, true); row++) {
      for (let i = parents.indptr[row]; i < parents.indptr[row + 1]; i++)
        this.#edges[count++] = edgeTo(parents.indices[i], isNegative(row));
    }
    const start = missed.indptr[missAt(node, 0)];
    const misses = missed.indptr[missAt(node + 1, 0)] - start;
    for (let i = 0; i < misses; i++) list[i] = missed.indices[start + i];
    record[FIELDS.edgeCount.at] = count;
    record[FIELDS.listCount.at] = misses;
    record[FIELDS.threshold.at] = thresholds[node];
    this.#kernels.fillColumn(record);
    for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
      const wrong = missesIn(this.view, node, cellClass);
      const expected = 2 * cellClass + Number(cellClass === DRIVEN);
      tally[expected] = cellsIn(this.view, node, cellClass) - wrong;
      tally[expected ^ 1] = wrong;
    }
  }

  /** Whether adding (direction 1) or removing (−1) an edge would make at most `maxBroken` right cells wrong. */
  tryEdge(edge: number, direction: number, maxBroken: number): boolean {
    return this.#kernels.tryEdge(this.record, edge, direction, maxBroken, this.view.samples) !== 0;
  }

  /** Adds or removes an edge, whatever it breaks. */
  force(edge: number, direction: number): void {
    this.#kernels.forceEdge(this.record, edge, direction);
  }

  /** Moves to exactly these edges, and this threshold. */
  moveTo(edges: readonly number[], threshold: number): void {
    const wanted = new Set(edges);
    for (const edge of this.edges) if (!wanted.delete(edge)) this.force(edge, -1);
    if (threshold !== this.threshold) this.#kernels.setThreshold(this.record, threshold);
    for (const edge of wanted) this.force(edge, 1);
  }

  /** Takes all the edges away, and turns every bit over. */
  invert(): void {
    const { record, tally } = this;
    const { samples } = this.view;
    this.moveTo([], 0);
    const zeros = new Int32Array(samples).map((_, sample) => sample).filter((sample) => !this.isOn(sample));
    this.#kernels.clearColumn(record);
    this.#list.set(zeros);
    record[FIELDS.listCount.at] = zeros.length;
    this.#kernels.fillColumn(record);
    tally.set([samples - zeros.length, zeros.length]);
  }

  /** The samples in which the node or one of its parents is on, and perhaps a few more. The list holds until the column is next used. */
  listTouched(): Int32Array {
    this.#kernels.listTouched(this.record);
    return this.#list.subarray(0, this.record[FIELDS.listCount.at]);
  }

  /** The samples that miss. The list holds until the column is next used. */
  listMisses(): Int32Array {
    this.#kernels.keepMisses(this.record);
    return this.#list.subarray(0, this.misses);
  }

  /** Writes the node's rows of the description. */
  write(parents: ListsBuilder, missed: ListsBuilder): void {
    for (let sign = 0; sign < 2; sign++) {
      for (let k = 0; k < this.record[FIELDS.edgeCount.at]; k++)
        if (Number(isNegative(this.#edges[k])) === sign) parents.push(endOf(this.#edges[k]));
      parents.endRow();
    }
    const misses = this.listMisses();
    for (let cellClass = 0; cellClass < MISS_ROWS; cellClass++) {
      let left = cellClass < CLASSES ? this.tally[2 * cellClass + Number(cellClass !== DRIVEN)] : 0;
      for (let i = 0; left > 0; i++) {
        if (this.classOf(misses[i]) !== cellClass) continue;
        missed.push(misses[i]);
        left--;
      }
      missed.endRow();
    }
  }
}
