import type { ListsBuilder } from "../../matrix/lists.js";
import {
  CLASSES,
  classOf,
  DRIVEN,
  edgeTo,
  endOf,
  isNegative,
  MISS_ROWS,
  missAt,
  nodeOf,
} from "../../net/encode/cells.js";
import { cellsIn, missesIn, type View } from "./description.js";

/*
 * A cell is one integer:  | sum: 16 bits | positive parents on: 14 bits | touched | on |
 */
const ON = 1;
const TOUCHED = 2;
const POSITIVE_BITS = 0xfffc;
const SUM_STEP = 0x10000;
const POSITIVE_STEP = SUM_STEP + 4;

/** A cell's outcome is 2 × its class + its bit. */
export const OUTCOMES = 2 * CLASSES;
export const DRIVEN_ZERO = 2 * DRIVEN;
export const DRIVEN_ONE = 2 * DRIVEN + 1;

/** The sample of an entry of `Column.listMisses`. */
export const sampleOf: (miss: number) => number = nodeOf;

/** @param limit the largest cell whose sum is not above the node's threshold */
function isDriven(cell: number, limit: number): number {
  return (limit - cell) >>> 31;
}

function outcomeOf(cell: number, limit: number): number {
  return (((((cell & POSITIVE_BITS) + POSITIVE_BITS) >> 16) + isDriven(cell, limit)) << 1) | (cell & ON);
}

function stepOf(edge: number, direction: number): number {
  return direction * (isNegative(edge) ? -SUM_STEP : POSITIVE_STEP);
}

/** One node's cells over all the working samples, under a set of ±1 edges that can be changed. */
export class Column {
  /** The node's edges, seen from the node (see `edgeTo`). */
  edges: number[] = [];
  /** Change it through `moveTo`. */
  threshold = 0;
  /** The cells per outcome. */
  readonly tally = new Int32Array(OUTCOMES);
  /** How the edge last tried would change `tally`. */
  readonly change = new Int32Array(OUTCOMES);
  readonly #cells: Int32Array;
  /** The samples whose cell is not a plain idle 0. */
  readonly #touched: Int32Array;
  #touchedCount = 0;
  readonly #missList: Int32Array;

  constructor(readonly view: View) {
    this.#cells = new Int32Array(view.samples);
    this.#missList = new Int32Array(view.samples);
    this.#touched = new Int32Array(view.samples + 1);
  }

  get misses(): number {
    return this.tally[1] + this.tally[3] + this.tally[DRIVEN_ZERO];
  }

  get ones(): number {
    return this.tally[1] + this.tally[3] + this.tally[DRIVEN_ONE];
  }

  cellsIn(cellClass: number): number {
    return this.tally[2 * cellClass] + this.tally[2 * cellClass + 1];
  }

  isOn(sample: number): boolean {
    return (this.#cells[sample] & ON) !== 0;
  }

  positivesOn(sample: number): number {
    return (this.#cells[sample] & POSITIVE_BITS) >> 2;
  }

  negativesOn(sample: number): number {
    return this.positivesOn(sample) - (this.#cells[sample] >> 16);
  }

  /** Rebuilds a node's bits from its edges and its misses. */
  load(node: number): void {
    const { parents, missed } = this.view;
    const { tally } = this;
    const cells = this.#cells;
    const touched = this.#touched;
    for (let i = 0; i < this.#touchedCount; i++) cells[touched[i]] = 0;
    this.#touchedCount = 0;
    this.edges = [];
    this.threshold = this.view.thresholds[node];
    const limit = this.#limit;
    for (const negative of [false, true]) {
      const row = edgeTo(node, negative);
      for (let i = parents.indptr[row]; i < parents.indptr[row + 1]; i++) {
        this.edges.push(edgeTo(parents.indices[i], negative));
        this.#step(edgeTo(parents.indices[i], negative), 1);
      }
    }
    let count = this.#touchedCount;
    const first = missAt(node, 0);
    for (let i = missed.indptr[first], end = missed.indptr[first + MISS_ROWS]; i < end; i++) {
      const sample = missed.indices[i];
      if (cells[sample] === 0) touched[count++] = sample;
      cells[sample] |= TOUCHED | ON;
    }
    this.#touchedCount = count;
    for (let i = 0; i < count; i++) cells[touched[i]] ^= isDriven(cells[touched[i]], limit);
    for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
      const misses = missesIn(this.view, node, cellClass);
      const expected = 2 * cellClass + Number(cellClass === DRIVEN);
      tally[expected] = cellsIn(this.view, node, cellClass) - misses;
      tally[expected ^ 1] = misses;
    }
  }

  /**
   * Sets `change` for adding (direction 1) or removing (−1) an edge. Gives up, and returns false, once that
   * makes more than `maxBroken` right cells wrong. With `maxUses`, it looks at the unit's first samples only.
   */
  tryEdge(edge: number, direction: number, maxBroken: number, maxUses = this.view.samples): boolean {
    const { indptr, indices } = this.view.uses;
    const cells = this.#cells;
    const limit = this.#limit;
    const change = this.change.fill(0);
    const step = stepOf(edge, direction);
    const unit = endOf(edge);
    for (let i = indptr[unit], end = Math.min(indptr[unit + 1], i + maxUses); i < end; i++) {
      const cell = cells[indices[i]];
      const before = outcomeOf(cell, limit);
      const after = outcomeOf(cell + step, limit);
      if (before === after) continue;
      change[before]--;
      change[after]++;
      if ((step > 0 ? change[DRIVEN_ZERO] : -change[DRIVEN_ONE]) > maxBroken) return false;
    }
    return true;
  }

  /** Makes the change that was tried last. */
  apply(edge: number, direction: number): void {
    this.#step(edge, direction);
    for (let outcome = 0; outcome < OUTCOMES; outcome++) this.tally[outcome] += this.change[outcome];
    if (direction > 0) this.edges.push(edge);
    else this.edges.splice(this.edges.indexOf(edge), 1);
  }

  /** Moves to exactly these edges, and this threshold. */
  moveTo(edges: readonly number[], threshold: number): void {
    const wanted = new Set(edges);
    const present = new Set(this.edges);
    for (const edge of present) if (!wanted.has(edge)) this.#step(edge, -1);
    for (const edge of wanted) if (!present.has(edge)) this.#step(edge, 1);
    this.edges = [
      ...this.edges.filter((edge) => wanted.has(edge)),
      ...edges.filter((edge) => !present.has(edge)),
    ];
    this.threshold = threshold;
    const limit = this.#limit;
    const tally = this.tally.fill(0);
    tally[0] = this.view.samples - this.#touchedCount;
    for (let i = 0; i < this.#touchedCount; i++) tally[outcomeOf(this.#cells[this.#touched[i]], limit)]++;
  }

  /** Calls `visit` for each sample in which the node or one of its parents is on. */
  forEachTouched(visit: (sample: number) => void): void {
    for (let i = 0; i < this.#touchedCount; i++) visit(this.#touched[i]);
  }

  /** The misses, each as 4 × its sample + its class. The list holds until the next call. */
  listMisses(): Int32Array {
    const cells = this.#cells;
    const touched = this.#touched;
    const list = this.#missList;
    const limit = this.#limit;
    const { misses } = this;
    for (let i = 0, count = 0; count < misses; i++) {
      const cell = cells[touched[i]];
      if ((cell & ON) !== isDriven(cell, limit))
        list[count++] = missAt(touched[i], outcomeOf(cell, limit) >> 1);
    }
    return list.subarray(0, misses);
  }

  /** Writes the node's rows of the description. */
  write(parents: ListsBuilder, missed: ListsBuilder): void {
    for (const negative of [false, true]) {
      parents.addRow(this.edges.filter((edge) => isNegative(edge) === negative).map(endOf));
    }
    const misses = this.listMisses();
    for (let cellClass = 0; cellClass < MISS_ROWS; cellClass++) {
      for (let i = 0; i < misses.length; i++)
        if (classOf(misses[i]) === cellClass) missed.push(sampleOf(misses[i]));
      missed.endRow();
    }
  }

  /** Adds or removes an edge, whatever it breaks. */
  force(edge: number, direction: number): void {
    this.tryEdge(edge, direction, this.view.samples);
    this.apply(edge, direction);
  }

  get #limit(): number {
    return (this.threshold + 1) * SUM_STEP - 1;
  }

  #step(edge: number, direction: number): void {
    const { indptr, indices } = this.view.uses;
    const cells = this.#cells;
    const touched = this.#touched;
    const step = stepOf(edge, direction);
    const unit = endOf(edge);
    let count = this.#touchedCount;
    for (let i = indptr[unit], end = indptr[unit + 1]; i < end; i++) {
      const sample = indices[i];
      const cell = cells[sample];
      if (cell === 0) touched[count++] = sample;
      cells[sample] = (cell | TOUCHED) + step;
    }
    this.#touchedCount = count;
  }
}
