import type { Lists } from "../../matrix/lists.js";
import { combine, MIN_USES, sum, type Unit } from "./model.js";

/** Sets of rows that agree this far are taken to be the same, since the encoder slips now and then. */
const TOGETHER = 0.95;
/** A fragment's partner shows in this share of its first few rows, so only such units are compared in full. */
const PROBE_ROWS = 8;
const PROBE_SHARE = 3 / 4;
/** Two weights cancel when their sum is under this share, and unrelated units never cancel this share of their edges. */
const CANCELLED = 0.05;
const CANCELS = 1 / 3;

/**
 * Repairs units that were learned in pieces. A piece shows by its followers, the units that never fire without it:
 *
 * - if they account for all of its uses, it is a part that they have in common, and each takes it back;
 * - one that cancels much of it is a true unit less the piece, which the encoder had switched on by mistake.
 */
export function joinFragments(units: readonly Unit[], codes: Lists): Unit[] {
  const joined: (Unit | undefined)[] = [...units];
  for (const [index, all] of followersOf(units, codes).entries()) {
    const piece = joined[index] as Unit;
    const followers = all.filter((other) => joined[other] !== undefined);
    const matchesPiece = (uses: number): boolean =>
      uses >= TOGETHER * piece.uses.length && TOGETHER * uses <= piece.uses.length;
    const twin = followers.find((other) => matchesPiece(units[other].uses.length));
    const owners = twin === undefined ? followers : [twin];
    const dissolves = matchesPiece(sum(owners.map((other) => units[other].uses.length)));
    for (const other of owners) {
      const owner = joined[other] as Unit;
      if (dissolves || cancelledShare(owner, piece) >= CANCELS)
        joined[other] = combine(owner, piece, 1, CANCELLED);
    }
    if (dissolves) joined[index] = undefined;
  }
  return joined.filter((unit) => unit !== undefined);
}

function followersOf(units: readonly Unit[], codes: Lists): number[][] {
  const followers = units.map((): number[] => []);
  const hits = new Int32Array(units.length);
  for (const [index, { uses }] of units.entries()) {
    if (uses.length < MIN_USES) continue;
    for (const other of companions(uses, codes, hits)) {
      if (other !== index && countShared(uses, units[other].uses) >= TOGETHER * uses.length)
        followers[other].push(index);
    }
  }
  return followers;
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
