import { countRows, type Lists, ListsBuilder, rowLength, rowOf, transpose } from "../../matrix/lists.js";

/** A unit's children, ascending. It covers those columns in every row that has them all: a rectangle of ones. */
export type Unit = readonly number[];

/** Per one of a table, in the order of its rows: 1 while it is *open*, that is, still has to be covered. */
export type Open = Uint8Array;

/** Counts steps rather than seconds, so that a search ends at the same place on every machine. */
export class Effort {
  constructor(public left: number) {}

  get spent(): boolean {
    return this.left <= 0;
  }
}

/** A 0/1 table, held by rows and by columns. Its look-ups are charged to `effort`. */
export class Table {
  readonly columns: Lists;
  readonly height: number;
  effort = new Effort(0);

  constructor(
    readonly rows: Lists,
    readonly width: number,
  ) {
    this.columns = transpose(rows, width);
    this.height = countRows(rows);
  }

  /** The place of a one among all the ones, or −1 for a zero. */
  cell(row: number, column: number): number {
    return this.#find(this.rows, row, column);
  }

  holds(row: number, columns: Unit): boolean {
    return columns.every((column) => this.cell(row, column) >= 0);
  }

  /** The rows that have all these columns. */
  rowsWith(columns: ArrayLike<number>): number[] {
    return this.#intersect(this.columns, columns);
  }

  /** The columns that all these rows have. */
  columnsIn(rows: ArrayLike<number>): number[] {
    return this.#intersect(this.rows, rows);
  }

  /** The columns in which `row` is open. */
  openIn(row: number, open: Open): number[] {
    const { indptr, indices } = this.rows;
    const columns: number[] = [];
    for (let cell = indptr[row]; cell < indptr[row + 1]; cell++) if (open[cell]) columns.push(indices[cell]);
    this.effort.left -= 1 + rowLength(this.rows, row) / 4;
    return columns;
  }

  /** The columns with an open cell, ascending. */
  openColumns(open: Open): number[] {
    const seen = new Uint8Array(this.width);
    for (let cell = 0; cell < open.length; cell++) seen[this.rows.indices[cell]] |= open[cell];
    return [...seen.keys()].filter((column) => seen[column]);
  }

  /** Closes the cells that `unit` covers. Returns whether any was open. */
  cover(unit: Unit, open: Open): boolean {
    let any = 0;
    for (const row of this.rowsWith(unit)) {
      for (const column of unit) {
        const cell = this.cell(row, column);
        any |= open[cell];
        open[cell] = 0;
      }
    }
    return any === 1;
  }

  /** The table of these rows and columns alone. */
  select(rows: readonly number[], columns: readonly number[], open: Open): { table: Table; open: Open } {
    const { indptr, indices } = this.rows;
    const places = placesOf(columns, this.width);
    const kept = new ListsBuilder();
    const keptOpen = new Uint8Array(open.length);
    for (const row of rows) {
      for (let cell = indptr[row]; cell < indptr[row + 1]; cell++) {
        if (places[indices[cell]] < 0) continue;
        keptOpen[kept.length] = open[cell];
        kept.push(places[indices[cell]]);
      }
      kept.endRow();
    }
    this.effort.left -= open.length;
    return { table: new Table(kept.finish(), columns.length), open: keptOpen.slice(0, kept.length) };
  }

  #find({ indptr, indices }: Lists, list: number, item: number): number {
    this.effort.left--;
    for (let low = indptr[list], high = indptr[list + 1]; low < high; ) {
      const middle = (low + high) >>> 1;
      if (indices[middle] === item) return middle;
      if (indices[middle] < item) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  #intersect(lists: Lists, chosen: ArrayLike<number>): number[] {
    let shortest = chosen[0];
    for (let i = 1; i < chosen.length; i++) {
      if (rowLength(lists, chosen[i]) < rowLength(lists, shortest)) shortest = chosen[i];
    }
    const other = lists === this.rows ? this.columns : this.rows;
    const common: number[] = [];
    for (const item of rowOf(lists, shortest)) {
      let i = 0;
      while (i < chosen.length && this.#find(other, item, chosen[i]) >= 0) i++;
      if (i === chosen.length) common.push(item);
    }
    return common;
  }
}

/** Per number below `count`, its place in `chosen`, or −1. */
export function placesOf(chosen: readonly number[], count: number): Int32Array {
  const places = new Int32Array(count).fill(-1);
  for (const [place, item] of chosen.entries()) places[item] = place;
  return places;
}
