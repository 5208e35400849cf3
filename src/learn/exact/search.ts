/*
 * Shrinks a cover by iterated greedy, as Culberson did for graph colouring. A sweep takes the units in a new
 * order. Each keeps only the cells that no earlier one took, and then takes whatever else it can. The cover
 * never grows, and loses each unit that finds nothing left.
 */

import type { Random } from "../../random.js";
import type { Open, Table, Unit } from "./table.js";

/** After this many sweeps in a row without a gain, another is unlikely. */
const PATIENCE = 400;

function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return Array.from(random.permutation(items.length), (i) => items[i]);
}

/** A unit that covers the open cells of `unit`, and others where it can. Nothing if none is open. */
function regrow(table: Table, open: Open, unit: Unit, random: Random): Unit | undefined {
  const needed = new Set<number>();
  const rows = table.rowsWith(unit).filter((row) => {
    const columns = unit.filter((column) => open[table.cell(row, column)]);
    for (const column of columns) needed.add(column);
    return columns.length > 0;
  });
  if (rows.length === 0) return undefined;
  const children = [...needed];
  let allowed = table.columnsIn(rows);
  for (const row of shuffled(table.rowsWith(children), random)) {
    if (allowed.length === children.length) break;
    const gained = allowed.filter((column) => open[table.cell(row, column)] === 1);
    if (gained.length === 0 || !table.holds(row, children)) continue;
    for (const column of gained) if (!needed.has(column)) children.push(column);
    for (const column of gained) needed.add(column);
    allowed = allowed.filter((column) => table.cell(row, column) >= 0);
  }
  return children.sort((a, b) => a - b);
}

function sweep(table: Table, cells: Open, units: readonly Unit[], random: Random): Unit[] {
  const open = cells.slice();
  const next: Unit[] = [];
  for (const [i, unit] of units.entries()) {
    if (table.effort.spent) return next.concat(units.slice(i));
    const grown = regrow(table, open, unit, random);
    if (grown === undefined) continue;
    table.cover(grown, open);
    next.push(grown);
  }
  return next;
}

/** A cover of the open cells with no more units than `start`. */
export function improve(table: Table, open: Open, start: readonly Unit[], random: Random): Unit[] {
  let units = sweep(table, open, start, random);
  for (let stalls = 0; stalls < PATIENCE && !table.effort.spent; stalls++) {
    // The last units were left the fewest cells, so they are the freest to change.
    const order = random.below(2) === 0 ? units.toReversed() : shuffled(units, random);
    const next = sweep(table, open, order, random);
    if (next.length < units.length) stalls = -1;
    units = next;
  }
  return units;
}
