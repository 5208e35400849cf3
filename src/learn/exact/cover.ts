/* Covers the open ones of a table with few all-ones rectangles: Boolean matrix factorisation. */

import { isDeepStrictEqual } from "node:util";
import { defineTask } from "../../engine/task.js";
import { concatLists, countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { Random } from "../../random.js";
import { closeDominatedColumns, closeDominatedRows, takeForcedUnits } from "./reduce.js";
import { improve } from "./search.js";
import { Effort, type Open, placesOf, Table, type Unit } from "./table.js";

/** Rows, and which of their ones are open. */
export interface Remainder extends Lists {
  readonly open: Open;
}

/** The fewest units are NP-hard to find, so the reductions and each search get this many look-ups. */
const LOOK_UPS = 2 ** 25;
/** Reductions rest after a few rounds, but a table can be built to yield one row a round. */
const MAX_REDUCTIONS = 64;
/** A `Map` holds no more. A repeated row that slips through costs only time. */
const MAX_REMEMBERED = 2 ** 23;

/** The first of each set of equal rows. */
function distinctRows(rows: Lists): number[] {
  const firsts = new Map<number, number>();
  const distinct: number[] = [];
  for (let row = 0; row < countRows(rows); row++) {
    const ones = rowOf(rows, row);
    const hash = ones.reduce((sum, column) => Math.imul(sum ^ (sum >>> 15), 0x2c1b3c6d) + column + 1, 0) | 0;
    const first = firsts.get(hash);
    if (first !== undefined && isDeepStrictEqual(rowOf(rows, first), ones)) continue;
    if (firsts.size < MAX_REMEMBERED) firsts.set(hash, row);
    distinct.push(row);
  }
  return distinct;
}

/** The best cover that a search finds from the hints, and from a unit per row or per column. */
function search(table: Table, open: Open, hints: readonly Unit[], random: Random): Unit[] {
  const singles = (cells: Open): Unit[] => table.openColumns(cells).map((column) => [column]);
  const left = open.slice();
  const useful = hints.filter((hint) => table.cover(hint, left));
  const plain =
    table.height < table.width
      ? Array.from({ length: table.height }, (_, row) => table.openIn(row, open))
      : singles(open);
  const starts = useful.length > 0 ? [useful.concat(singles(left)), plain] : [plain];
  return starts
    .map((start) => {
      table.effort = new Effort(LOOK_UPS);
      return improve(table, open, start, random);
    })
    .reduce((best, units) => (units.length < best.length ? units : best));
}

/** Reduces the table, covers what is left of it, and widens those units to fit the whole table again. */
function solve(table: Table, cells: Open, hints: readonly Unit[], random: Random, round = 1): Unit[] {
  const open = cells.slice();
  closeDominatedRows(table, open);
  closeDominatedColumns(table, open);
  const forced = takeForcedUnits(table, open);

  const { indptr } = table.rows;
  const rows = Array.from({ length: table.height }, (_, row) => row).filter((row) =>
    open.subarray(indptr[row], indptr[row + 1]).includes(1),
  );
  const columns = table.openColumns(open);
  const places = placesOf(columns, table.width);
  const core = table.select(rows, columns, open);
  const coreHints = hints
    .map((hint) => hint.map((column) => places[column]).filter((place) => place >= 0))
    .filter((hint) => hint.length > 0);
  core.table.effort = table.effort;
  const again = core.open.length < open.length && !table.effort.spent && round < MAX_REDUCTIONS;
  const rest = again
    ? solve(core.table, core.open, coreHints, random, round + 1)
    : search(core.table, core.open, coreHints, random);

  return forced
    .concat(rest.map((unit) => unit.map((place) => columns[place])))
    .map((unit) => table.columnsIn(table.rowsWith(unit)));
}

/** Takes from each unit, the widest first, the children that other units cover wherever it does. */
function trim(table: Table, open: Open, units: readonly Unit[]): Unit[] {
  const covers = new Int32Array(open.length);
  for (const unit of units) {
    for (const row of table.rowsWith(unit)) for (const column of unit) covers[table.cell(row, column)]++;
  }
  return units
    .toSorted((a, b) => b.length - a.length)
    .map((unit) => {
      const rows = table.rowsWith(unit);
      return unit.filter((column) => {
        const cells = rows.map((row) => table.cell(row, column));
        if (cells.some((cell) => open[cell] && covers[cell] === 1)) return true;
        for (const cell of cells) covers[cell]--;
        return false;
      });
    })
    .filter((unit) => unit.length > 0);
}

interface CoverInput {
  readonly parts: readonly Remainder[];
  readonly columns: number;
  /** Units that may well belong to a small cover. */
  readonly hints: Lists;
  readonly seed: number;
}

/** Units such that each open one lies in a unit whose children its row has all on. */
export const coverTask = defineTask("exact.cover", ({ parts, columns, hints, seed }: CoverInput): Lists => {
  const all = new Table(concatLists(parts), columns);
  const everyColumn = Array.from({ length: columns }, (_, column) => column);
  const allOpen = Buffer.concat(parts.map(({ open }) => open));
  const { table, open } = all.select(distinctRows(all.rows), everyColumn, allOpen);
  const hinted = Array.from({ length: countRows(hints) }, (_, hint) => Array.from(rowOf(hints, hint)));
  table.effort = new Effort(LOOK_UPS);
  return listsFrom(trim(table, open, solve(table, open, hinted, new Random(seed, "cover"))));
});
