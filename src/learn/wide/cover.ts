/* The codes of a very sparse layer's samples, in one pass and without votes. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { type Lists, ListsBuilder } from "../../matrix/lists.js";
import { DRIVEN, IDLE, missAt } from "../../net/encode/cells.js";

/** A unit is on if this share of its children is. */
const QUORUM = 5 / 8;

interface CoverInput extends Range {
  readonly key: string;
  readonly nodes: number;
  /** Per sample its ones, ascending, each as `missAt` has it. */
  readonly rows: Lists;
  /** Per unit its children, ascending. */
  readonly units: Lists;
}

function bitsFor(nodes: number): Int32Array {
  return new Int32Array((nodes >> 5) + 1);
}

/** Per node, in pairs: another node, and a unit whose first two or last two children those are. */
function fileUnits({ indptr, indices }: Lists, first: number, nodes: number): Lists {
  const starts = new Int32Array(nodes + 2);
  const entries = new Int32Array(4 * (indptr.length - 1 - first));
  const eachKey = (visit: (node: number, other: number, unit: number) => void): void => {
    for (let unit = first; unit + 1 < indptr.length; unit++) {
      visit(indices[indptr[unit]], indices[indptr[unit] + 1], unit);
      visit(indices[indptr[unit + 1] - 1], indices[indptr[unit + 1] - 2], unit);
    }
  };
  eachKey((node) => (starts[node + 2] += 2));
  for (let node = 1; node < starts.length; node++) starts[node] += starts[node - 1];
  eachKey((node, other, unit) => {
    entries[starts[node + 1]++] = other;
    entries[starts[node + 1]++] = unit;
  });
  return { indptr: starts, indices: entries };
}

/** Turns a unit's children off, if enough of them are on. */
function take({ indptr, indices }: Lists, unit: number, on: Int32Array): boolean {
  const first = indptr[unit];
  const end = indptr[unit + 1];
  let hits = 0;
  for (let i = first; i < end; i++) hits += (on[indices[i] >> 5] >> indices[i]) & 1;
  if (hits < QUORUM * (end - first)) return false;
  for (let i = first; i < end; i++) on[indices[i] >> 5] &= ~(1 << indices[i]);
  return true;
}

/** Per sample, the units from `first` on that it has, and the ones that they leave. A unit is read only where a pair that it is filed under is on. */
export const coverTask = defineTask(
  "wide.cover",
  (input: CoverInput & { first: number }, context: Context): { codes: Lists; left: Lists } => {
    const { key, nodes, units, first, start, end } = input;
    const { indptr, indices: ones } = input.rows;
    const { keys, on } = context.keep(key, () => ({
      keys: fileUnits(units, first, nodes),
      on: bitsFor(nodes),
    }));
    const { indptr: starts, indices: entries } = keys;
    const [codes, left] = [new ListsBuilder(), new ListsBuilder()];
    for (let row = start; row < end; row++) {
      const from = indptr[row];
      const to = indptr[row + 1];
      for (let i = from; i < to; i++) on[ones[i] >> 7] |= 1 << (ones[i] >> 2);
      for (let i = from; i < to; i++) {
        const node = ones[i] >> 2;
        for (let at = starts[node], last = starts[node + 1]; at < last; at += 2) {
          if ((on[entries[at] >> 5] >> entries[at]) & 1 && take(units, entries[at + 1], on))
            codes.push(entries[at + 1]);
        }
      }
      for (let i = from; i < to; i++) if ((on[ones[i] >> 7] >> (ones[i] >> 2)) & 1) left.push(ones[i]);
      for (let i = from; i < to; i++) on[ones[i] >> 7] = 0;
      codes.endRow();
      left.endRow();
    }
    return { codes: codes.finish(), left: left.finish() };
  },
);

/** Joins the codes of the rounds, and lists the misses that they leave. `again` has a node for each further parent that is on. */
export const missesTask = defineTask(
  "wide.misses",
  (input: CoverInput & { rounds: Lists[] }): { codes: Lists; misses: Lists; again: number[] } => {
    const { nodes, rounds, start, end } = input;
    const { indptr, indices: ones } = input.rows;
    const { indptr: starts, indices: children } = input.units;
    const [codes, misses] = [new ListsBuilder(), new ListsBuilder()];
    const [on, driven] = [bitsFor(nodes), bitsFor(nodes)];
    const again: number[] = [];
    const lost: number[] = [];
    for (let row = start; row < end; row++) {
      const from = indptr[row];
      const to = indptr[row + 1];
      for (let i = from; i < to; i++) on[ones[i] >> 7] |= 1 << (ones[i] >> 2);
      for (const code of rounds) {
        for (let at = code.indptr[row]; at < code.indptr[row + 1]; at++) {
          const unit = code.indices[at];
          codes.push(unit);
          for (let i = starts[unit], last = starts[unit + 1]; i < last; i++) {
            const node = children[i];
            if ((driven[node >> 5] >> node) & 1) again.push(node);
            else if (((on[node >> 5] >> node) & 1) === 0) lost.push(node);
            driven[node >> 5] |= 1 << node;
          }
        }
      }
      for (let i = from; i < to; i++)
        if (((driven[ones[i] >> 7] >> (ones[i] >> 2)) & 1) === 0) misses.push(missAt(ones[i] >> 2, IDLE));
      for (let i = from; i < to; i++) on[ones[i] >> 7] = driven[ones[i] >> 7] = 0;
      for (const node of lost.splice(0)) {
        misses.push(missAt(node, DRIVEN));
        driven[node >> 5] = 0;
      }
      codes.endRow();
      misses.endRow();
    }
    return { codes: codes.finish(), misses: misses.finish(), again };
  },
);
