import type { Lists } from "../../matrix/lists.js";
import { combine, type Unit } from "./model.js";

/** Units that share this much of the commoner one's uses are fragments of one unit. */
const TOGETHER = 0.95;
/** A fragment's partner shows in this share of its first few rows, so only such units are compared in full. */
const PROBE_ROWS = 8;
const PROBE_SHARE = 3 / 4;
/** Two weights cancel when their sum is under this share, and unrelated units never cancel this share of their edges. */
const CANCELLED = 0.05;
const CANCELS = 1 / 3;

/**
 * Sums the units that fire together. A unit that fires only with another, and cancels a good part of it, is what
 * remains of a true unit in which the other was switched on by mistake, so it takes a copy of that one.
 */
export function joinFragments(units: readonly Unit[], codes: Lists): Unit[] {
  const joined: (Unit | undefined)[] = [...units];
  const hits = new Int32Array(units.length);
  for (const [index, unit] of units.entries()) {
    for (const other of companions(unit.uses, codes, hits)) {
      const [own, partner] = [joined[index], joined[other]];
      if (other === index || own === undefined || partner === undefined) continue;
      const shared = countShared(unit.uses, partner.uses);
      if (shared < TOGETHER * unit.uses.length) continue;
      const mutual = shared >= TOGETHER * partner.uses.length;
      if (mutual || cancelledShare(own, partner) >= CANCELS)
        joined[index] = combine(own, partner, 1, CANCELLED);
      if (mutual) joined[other] = undefined;
    }
  }
  return joined.filter((unit) => unit !== undefined);
}

/** The units that are on in most of the first few of these rows. `hits` is scratch, a zero per unit. */
function companions(uses: Int32Array, { indptr, indices }: Lists, hits: Int32Array): number[] {
  const probed = uses.subarray(0, PROBE_ROWS);
  const needed = Math.ceil(PROBE_SHARE * probed.length);
  const found: number[] = [];
  for (const row of probed) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++)
      if (++hits[indices[i]] === needed) found.push(indices[i]);
  }
  for (const row of probed) for (let i = indptr[row]; i < indptr[row + 1]; i++) hits[indices[i]] = 0;
  return found;
}

function countShared(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length; i++) {
    while (j < b.length && b[j] < a[i]) j++;
    if (b[j] === a[i]) shared++;
  }
  return shared;
}

/** The share of `b`'s edges that `a` undoes. */
function cancelledShare(a: Unit, b: Unit): number {
  const undone = b.weights.filter(
    (weight, i) =>
      Math.abs(a.weights[a.children.indexOf(b.children[i])] + weight) < CANCELLED * Math.abs(weight),
  );
  return undone.length / b.weights.length;
}
