// Proposes new edges for a node: each of its misses votes for the units that are on in that sample.

import { Bytes, Ints, Longs } from "../arrays";
import { Column, DRIVEN, DRIVEN_ZERO } from "./column";

/** Candidates per sign that are priced exactly. More than a node's parents of one sign, in any sparse net. */
const MAX_CANDIDATES = 64;
/** Past this many votes, an even part of the misses votes for all. Where codes are so long, an edge mends many. */
const MAX_VOTES = 16384;
/** The votes that a sign needs when no number of them could pay for an edge. */
export const NEVER = i32.MAX_VALUE;

@unmanaged
export class Ballot {
  /** Each count starts where the one before could have ended, so none has to be cleared. */
  zero: i32;
  ceiling: i32;
  units: i32;
  codeStarts: Ints;
  codes: Ints;
  /** Per unit, 1 if it may have no edges. */
  retired: Bytes;
  /** Per sign and unit. */
  votes: Ints;
  /** Each has its edge in the low half. */
  candidates: Longs;
  /** Takes what is loaded only to bring it into the cache. */
  junk: i32;

  /** The misses that a candidate could mend. */
  @inline votesFor(edge: i32): i32 {
    return this.votes[(edge & 1) * this.units + (edge >> 1)] - this.zero;
  }
}

/** The misses that each voter stands for. */
function strideOf(ballot: Ballot, column: Column, sign: i32): i32 {
  const voters = sign ? column.tally[DRIVEN_ZERO] : column.misses - column.tally[DRIVEN_ZERO];
  const all = (<i64>voters * ballot.codeStarts[column.samples]) / column.samples;
  return min(voters, <i32>(all / MAX_VOTES)) + 1;
}

/** Casts the votes of one sign, and appends the edges that get `needed` of them to the candidates. */
function cast(ballot: Ballot, column: Column, sign: i32, needed: i32, first: i32): i32 {
  const votes = changetype<Ints>(ballot.votes.at(sign * ballot.units));
  const codes = ballot.codes;
  const zero = ballot.zero;
  let count = first;
  const stride = strideOf(ballot, column, sign);
  let junk = 0;
  for (let m = 0; m < column.listCount; m += stride) {
    const start = ballot.codeStarts[column.list[m]];
    const end = ballot.codeStarts[column.list[m] + 1];
    junk ^= codes[start] ^ codes[min(start + 16, end)] ^ codes[min(start + 32, end)] ^ codes[end];
  }
  ballot.junk = junk;
  for (let m = 0; m < column.listCount; m += stride) {
    const sample = column.list[m];
    if (i32(column.classOf(column.cells[sample]) === DRIVEN) !== sign) continue;
    for (let i = ballot.codeStarts[sample], end = ballot.codeStarts[sample + 1]; i < end; i++) {
      const unit = codes[i];
      const before = votes[unit];
      const got = select<i32>(before, zero, before > zero) + stride;
      votes[unit] = got;
      if (<u32>(got - zero - needed) < <u32>stride) ballot.candidates[count++] = 2 * unit + sign;
    }
  }
  return count;
}

/** Moves the largest `wanted` keys of a range to its start. Keys are distinct. */
function selectLargest(keys: Longs, start: i32, end: i32, wanted: i32): void {
  for (let low = start, high = end; high - low > 1; ) {
    const middle = (low + high) >> 1;
    const pivot = keys[middle];
    keys[middle] = keys[high - 1];
    let split = low;
    for (let i = low; i < high - 1; i++) {
      const key = keys[i];
      keys[i] = keys[split];
      keys[split] = key;
      split += i32(key > pivot);
    }
    keys[high - 1] = keys[split];
    keys[split] = pivot;
    if (split === start + wanted) return;
    if (split > start + wanted) high = split;
    else low = split + 1;
  }
}

function nominate(ballot: Ballot, column: Column, sign: i32, needed: i32, first: i32): i32 {
  if (needed === NEVER) return first;
  const candidates = ballot.candidates;
  const end = cast(ballot, column, sign, needed, first);
  for (let k = 0; k < column.edgeCount; k++) ballot.votes[sign * ballot.units + (column.edges[k] >> 1)] = 0;
  // So many zeros are lost ones, and vote for every unit. One that cancels the node gets twice the usual odds, or more.
  const lost = sign && strideOf(ballot, column, sign) > 1 ? <f32>column.tally[DRIVEN_ZERO] : 0;
  let count = first;
  for (let i = first; i < end; i++) {
    const edge = <i32>candidates[i];
    const votes = <f32>ballot.votesFor(edge);
    if (votes <= 0 || ballot.retired[edge >> 1]) continue;
    const uses = <f32>column.usesOf(edge);
    if (votes * (<f32>column.samples - uses) < 2 * uses * (lost - votes)) continue;
    // Positive floats are in the order of their bits.
    const rank = reinterpret<i32>((votes * votes) / uses);
    candidates[count++] = ((<i64>rank) << 32) | <i64>edge;
  }
  if (count - first <= MAX_CANDIDATES) return count;
  selectLargest(candidates, first, count, MAX_CANDIDATES);
  return first + MAX_CANDIDATES;
}

/**
 * Lists the edges with the most votes for the root of their unit's uses, and returns how many. The column's list
 * must hold its misses alone.
 */
export function listCandidates(ballot: Ballot, column: Column, forPositive: i32, forNegative: i32): i32 {
  if (ballot.ceiling > i32.MAX_VALUE - 2 * column.listCount - 1) {
    memory.fill(ballot.votes.at(0), 0, (<usize>ballot.units) << 3);
    ballot.ceiling = 0;
  }
  ballot.zero = ballot.ceiling;
  ballot.ceiling += 2 * column.listCount + 1;
  return nominate(ballot, column, 1, forNegative, nominate(ballot, column, 0, forPositive, 0));
}
