/* Steps that close cells without making the smallest cover any larger. Each stops when the effort is spent. */

import { countRows, type Lists, rowLength, rowOf } from "../../matrix/lists.js";
import type { Open, Table, Unit } from "./table.js";

function shortestFirst(lists: Lists): Int32Array {
  const order = new Int32Array(countRows(lists)).map((_, i) => i);
  return order.sort((a, b) => rowLength(lists, a) - rowLength(lists, b) || a - b);
}

/** A unit that fits a row fits every row that contains it, so those need no cover where that row is open. */
export function closeDominatedRows(table: Table, open: Open): void {
  for (const row of shortestFirst(table.rows)) {
    if (table.effort.spent) return;
    const columns = table.openIn(row, open);
    if (columns.length === 0) continue;
    for (const larger of table.rowsWith(rowOf(table.rows, row))) {
      if (larger !== row) for (const column of columns) open[table.cell(larger, column)] = 0;
    }
  }
}

/** The same for columns. It holds once each unit has been widened to all the columns that its rows share. */
export function closeDominatedColumns(table: Table, open: Open): void {
  for (const column of shortestFirst(table.columns)) {
    if (table.effort.spent) return;
    const all = rowOf(table.columns, column);
    const rows = all.filter((row) => open[table.cell(row, column)]);
    if (rows.length === 0) continue;
    for (const larger of table.columnsIn(all)) {
      if (larger !== column) for (const row of rows) open[table.cell(row, larger)] = 0;
    }
  }
}

/** The unit that covers every open cell that could share a unit with this one, if there is such a unit. */
function forcedBy(table: Table, open: Open, row: number, column: number): Unit | undefined {
  const children = new Set<number>();
  let shared: Unit = Array.from(rowOf(table.rows, row));
  for (const other of rowOf(table.columns, column)) {
    const reachable = table.openIn(other, open).filter((child) => table.cell(row, child) >= 0);
    if (reachable.length === 0) continue;
    for (const child of reachable) children.add(child);
    shared = shared.filter((child) => table.cell(other, child) >= 0);
    if (shared.filter((child) => children.has(child)).length < children.size) return undefined;
  }
  return shared.filter((child) => children.has(child));
}

/** Covers the open cells that leave no choice, and returns their units. */
export function takeForcedUnits(table: Table, open: Open): Unit[] {
  const units: Unit[] = [];
  for (const column of shortestFirst(table.columns)) {
    for (const row of rowOf(table.columns, column)) {
      if (table.effort.spent) return units;
      const unit = open[table.cell(row, column)] ? forcedBy(table, open, row, column) : undefined;
      if (unit === undefined) continue;
      table.cover(unit, open);
      units.push(unit);
    }
  }
  return units;
}
