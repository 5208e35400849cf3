// The tied-weight encoder of a threshold layer, with repair: one sample at a time, units are switched on and
// off while that shortens the sample's description.

import { Ints, Longs } from "./arrays";
import { checkCode } from "./encoder/check";
import { Guesses } from "./encoder/guess";
import { search } from "./encoder/search";
import { DRIVEN, Encoder, listMisses, Node, ON, TOUCHED } from "./encoder/state";
import { countVotes, menders, vote, votesNeeded } from "./encoder/votes";

export { guessCodes, pickProbes } from "./encoder/guess";

const TALLY_INEXACT = 1;
const TALLY_ALL = 2;

/** Repair settles in two or three passes. The cap only guards against a cycle among equal costs. */
const MAX_PASSES = 12;
/** From about this many units on, a layer outgrows the second-level cache. */
const LARGE = 8192;

/*
 * Wasm has no prefetch, and a loop that stores at an address which depends on a load waits for each cache miss
 * in turn. So in a large layer, plain loads go ahead of such a loop, and wait for the memory all at once.
 */

function fetchEdges(encoder: Encoder, units: Ints, stride: i32, count: i32): void {
  let junk = 0;
  for (let i = 0; i < count; i++) {
    const unit = units[stride * i];
    const first = encoder.edges.at(encoder.edgeStarts[unit]);
    junk += load<i32>(first) + load<i32>(first, 64) + encoder.prices[unit];
  }
  encoder.junk = junk;
}

function fetchChildren(encoder: Encoder, unit: i32): void {
  const nodes = encoder.nodes;
  const edges = encoder.edges;
  let junk = 0;
  for (let i = encoder.edgeStarts[unit], end = encoder.edgeStarts[unit + 1]; i < end; i++) {
    junk += Node.in(nodes, edges[i] >> 1).sum;
  }
  encoder.junk = junk;
}

function fetchSample(encoder: Encoder): void {
  const nodes = encoder.nodes;
  const misses = encoder.misses;
  const starts = encoder.parentStarts;
  const parents = encoder.parents;
  let junk = 0;
  for (let i = 0, end = encoder.missCount; i < end; i++) {
    const miss = misses[i];
    const row = parents.at(starts[menders(miss)]);
    junk += Node.in(nodes, miss >> 2).sum + load<i32>(row) + load<i32>(row, 60);
  }
  encoder.junk = junk;
  fetchEdges(encoder, encoder.code, 1, encoder.codeLength);
  for (let i = 0; i < encoder.codeLength; i++) fetchChildren(encoder, encoder.code[i]);
}

/** A node with a negative threshold is driven wherever nothing touches it. Its tally counts from there. */
function tallyRest(encoder: Encoder, change: i32): void {
  for (let i = 0; i < encoder.touchedCount; i++) {
    const index = encoder.touched[i];
    if (changetype<Ints>(encoder.rest)[2 * index] > 0) Node.in(encoder.nodes, index).tally(DRIVEN, change);
  }
}

/** Rebuilds the sample from its code and its misses, and takes its cells out of the tallies. */
function unpack(encoder: Encoder, weight: i32): void {
  const nodes = encoder.nodes;
  const touched = encoder.touched;
  const misses = encoder.misses;
  encoder.touchedCount = 0;
  for (let i = 0; i < encoder.codeLength; i++) encoder.toggle(encoder.code[i], 1, false);
  let count = encoder.touchedCount;
  for (let i = 0; i < count; i++) {
    const node = Node.in(nodes, touched[i]);
    node.tally(Node.classOf(node.sum, node.state), -weight);
    node.state = (node.state & ~ON) | i32(node.sum > 0);
  }
  if (encoder.rest) tallyRest(encoder, weight);
  let slack: i64 = 0;
  let dearest = 0;
  for (let i = 0, end = encoder.missCount; i < end; i++) {
    const index = misses[i] >> 2;
    const node = Node.in(nodes, index);
    const state = node.state;
    if ((state & TOUCHED) === 0) touched[count++] = index;
    node.state = (state | TOUCHED) ^ ON;
    const cost = node.cost(node.sum, state ^ ON, encoder.caps);
    slack += cost;
    dearest = max(dearest, cost);
  }
  encoder.slack = slack;
  encoder.dearest = dearest;
  encoder.touchedCount = count;
}

/** Puts the sample's cells into the tallies, and clears the nodes for the next sample. */
function pack(encoder: Encoder, weight: i32): void {
  const nodes = encoder.nodes;
  const touched = encoder.touched;
  for (let i = 0, end = encoder.touchedCount; i < end; i++) {
    const node = Node.in(nodes, touched[i]);
    node.tally(Node.classOf(node.sum, node.state), weight);
    store<i64>(changetype<usize>(node), 0);
  }
  if (encoder.rest) {
    tallyRest(encoder, -weight);
    for (let i = 0, end = encoder.touchedCount; i < end; i++) {
      store<i64>(changetype<usize>(Node.in(nodes, touched[i])), changetype<Longs>(encoder.rest)[touched[i]]);
    }
  }
  for (let i = 0; i < encoder.codeLength; i++) encoder.isActive[encoder.code[i]] = 0;
}

function shellSort(keys: Longs, count: i32): void {
  let gap = 1;
  while (gap < count / 9) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (let i = gap; i < count; i++) {
      const key = keys[i];
      let j = i;
      for (; j >= gap && keys[j - gap] > key; j -= gap) keys[j] = keys[j - gap];
      keys[j] = key;
    }
  }
}

function switchOn(encoder: Encoder): bool {
  const cast = vote(encoder);
  const count = countVotes(encoder, cast, votesNeeded(cast, encoder.units));
  const before = encoder.codeLength;
  const large = encoder.units >= LARGE;
  if (large) fetchEdges(encoder, changetype<Ints>(encoder.candidates), 2, count);
  shellSort(encoder.candidates, count);
  for (let i = 0; i < count; i++) {
    const key = encoder.candidates[i];
    const unit = <i32>key;
    // A unit with votes from over a third of its children nearly always pays, so it is priced as it goes on.
    const votes = (encoder.sizes[unit] - <i32>(key >> 32)) / 3;
    if (key >= 0 && !encoder.pays(unit, 1, votes)) continue;
    if (large) fetchChildren(encoder, unit);
    if (encoder.toggle(unit, 1, true) > 0) encoder.code[encoder.codeLength++] = unit;
    else encoder.toggle(unit, -1, true);
  }
  return encoder.codeLength > before;
}

/** Adds `change` to the votes of the units whose switching off could mend a miss. */
function blame(encoder: Encoder, change: i32): void {
  for (let i = 0; i < encoder.missCount; i++) {
    const row = menders(encoder.misses[i]) ^ 1;
    for (let j = encoder.parentStarts[row], end = encoder.parentStarts[row + 1]; j < end; j++) {
      encoder.votes[encoder.parents[j]] += change;
    }
  }
}

function switchOff(encoder: Encoder): bool {
  const code = encoder.code;
  const before = encoder.codeLength;
  // In a long code most units are far from every miss, and their first few edges settle that they stay.
  const blaming = encoder.missCount < before;
  if (blaming) blame(encoder, 1);
  let kept = 0;
  for (let i = 0; i < before; i++) {
    const unit = code[i];
    if (encoder.pays(unit, -1, blaming ? encoder.votes[unit] : i32.MAX_VALUE)) encoder.toggle(unit, -1, true);
    else code[kept++] = unit;
  }
  if (blaming) blame(encoder, -1);
  encoder.codeLength = kept;
  return kept < before;
}

function prune(encoder: Encoder): void {
  for (let pass = 0; pass < MAX_PASSES && switchOff(encoder); pass++) listMisses(encoder);
}

function descend(encoder: Encoder): void {
  prune(encoder);
  for (let pass = 0; pass < MAX_PASSES && encoder.missCount > 0 && switchOn(encoder); pass++) {
    listMisses(encoder);
    prune(encoder);
  }
}

/**
 * Replaces the sample in `code` and `misses` with a description that no single switch shortens. If that leaves
 * misses, it searches on until `patience` sweeps in a row have found nothing shorter. It first switches on the
 * `added` units that follow the code.
 */
export function repairCode(encoder: Encoder, tally: i32, patience: i32, added: i32): void {
  if (encoder.units >= LARGE) fetchSample(encoder);
  unpack(encoder, i32(tally === TALLY_ALL));
  for (let i = 0; i < added; i++) encoder.toggle(encoder.code[encoder.codeLength++], 1, false);
  if (added > 0) listMisses(encoder);
  descend(encoder);
  if (patience > 0 && encoder.missCount > 0) {
    search(encoder, patience);
    descend(encoder);
  }
  pack(encoder, i32(tally === TALLY_ALL || (tally === TALLY_INEXACT && encoder.missCount > 0)));
}

/** Describes one of the rows that `guessCodes` has seen: by its guess if that stands, or else by a repair of it. */
export function encodeGuess(
  encoder: Encoder,
  guesses: Guesses,
  starts: Ints,
  items: Ints,
  row: i32,
  tally: i32,
): void {
  const ones = changetype<Ints>(items.at(starts[row]));
  encoder.codeLength = guesses.counts[row];
  memory.copy(encoder.code.at(0), guesses.units.at(row * guesses.room), encoder.codeLength << 2);
  if (encoder.units >= LARGE) fetchEdges(encoder, encoder.code, 1, encoder.codeLength);
  const count = starts[row + 1] - starts[row];
  const stands = checkCode(encoder, guesses.cells, ones, count, tally === TALLY_ALL);
  if (encoder.missCount === 0) return;
  if (!stands) repairCode(encoder, tally, 0, 0);
  else if (tally === TALLY_INEXACT) checkCode(encoder, guesses.cells, ones, count, true);
}
