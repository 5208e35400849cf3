// The tied-weight encoder of a threshold layer, with repair: one sample at a time, units are switched on and
// off while that shortens the sample's description.

import { Bytes, Ints, Longs, Shorts } from "./arrays";

const ON = 1;
const TOUCHED = 2;
/** `Node.state` counts the positive parents that are on in steps of this, above the two flags. */
const POSITIVE = 4;
const DRIVEN = 2;

const TALLY_NONE = 0;
const TALLY_INEXACT = 1;
const TALLY_ALL = 2;

/** Repair settles in two or three passes. The cap only guards against a cycle among equal costs. */
const MAX_PASSES = 12;
/** The vote threshold is set so that about this many units pass it by chance. */
const CHANCE_CANDIDATES: f32 = 40;
/** Scanning every unit's votes eight at a time beats a second walk, up to this many units per vote cast. */
const SCAN_UNITS_PER_VOTE = 24;
/** The room in `Encoder.ballots`, and the parents that `vote` copies there at once. */
const BALLOTS = 1024;
const COPIED = 24;
/** From about this many units on, a layer outgrows the second-level cache. */
const LARGE = 8192;

/**
 * All that the encoder knows about a node, in half a cache line.
 *
 *   | sum | state | cost of each outcome: 6 × u16 | cells seen per class: 3 × i32 |
 *   0     4       8                               20                              32
 *
 * A cell's class is 0 (idle), 1 (cancelled) or 2 (driven), and its outcome is 2 × class + its bit.
 */
@unmanaged
class Node {
  sum: i32;
  state: i32;

  @inline static in(nodes: usize, node: i32): Node {
    return changetype<Node>(nodes + ((<usize>node) << 5));
  }

  @inline static classOf(sum: i32, state: i32): i32 {
    return i32(state >= POSITIVE) + i32(sum > 0);
  }

  @inline cost(sum: i32, state: i32, caps: Ints): i32 {
    const outcome = (Node.classOf(sum, state) << 1) | (state & ON);
    return min(<i32>load<u16>(changetype<usize>(this) + ((<usize>outcome) << 1), 8), caps[outcome]);
  }

  @inline tally(cellClass: i32, change: i32): void {
    const at = changetype<usize>(this) + ((<usize>cellClass) << 2);
    store<i32>(at, load<i32>(at, 20) + change, 20);
  }
}

/** An edge is 2 × node + 1 if it is negative. A miss is 4 × node + the cell's class. */
@unmanaged
class Encoder {
  /** What the misses cost, which is the most that any switch could save on the cells. */
  slack: i64;
  codeLength: i32;
  missCount: i32;
  touchedCount: i32;
  /** Takes what is computed only for its effect on the processor. */
  junk: i32;
  /** What the dearest miss costs. */
  dearest: i32;
  units: i32;
  nodes: usize;
  caps: Ints;
  edgeStarts: Ints;
  edges: Ints;
  /** Fixed-point, per edge. Null when every weight is ±1. */
  weights: usize;
  /** A row of units per edge value. */
  parentStarts: Ints;
  parents: Ints;
  prices: Ints;
  sizes: Ints;
  quorums: Shorts;
  votes: Shorts;
  ballots: Ints;
  isActive: Bytes;
  candidates: Longs;
  code: Ints;
  misses: Ints;
  touched: Ints;

  /**
   * Switches `unit` on (direction 1) or off (−1) and, if `priced`, returns what that saves. Each caller passes
   * constants, and gets a loop of its own.
   */
  @inline toggle(unit: i32, direction: i32, priced: bool): i32 {
    const nodes = this.nodes;
    const caps = this.caps;
    const edges = this.edges;
    const weights = this.weights;
    const touched = this.touched;
    let count = this.touchedCount;
    let saved = 0;
    for (let i = this.edgeStarts[unit], end = this.edgeStarts[unit + 1]; i < end; i++) {
      const edge = edges[i];
      const node = Node.in(nodes, edge >> 1);
      const negative = -(edge & 1);
      const sum = node.sum;
      const state = node.state;
      const newSum = sum + direction * (weights ? changetype<Ints>(weights)[i] : negative | 1);
      const newState = (state | TOUCHED) + ((direction * POSITIVE) & ~negative);
      if (priced) saved += node.cost(sum, state, caps) - node.cost(newSum, newState, caps);
      touched[count] = edge >> 1;
      const untouched = i32((state & TOUCHED) === 0);
      // A unit that is worth a try has its positive children on and its negative ones off. Guessing so lets the
      // next store go ahead of this node's load. The store to `junk` keeps the correction a branch.
      if (priced && untouched !== (edge & 1)) {
        count += untouched;
        this.junk = 0;
      } else {
        count += priced ? edge & 1 : untouched;
      }
      node.sum = newSum;
      node.state = newState;
    }
    this.touchedCount = count;
    this.isActive[unit] = i32(direction > 0);
    this.slack = max(0, this.slack - <i64>saved);
    return saved - direction * this.prices[unit];
  }

  /**
   * Whether that switch would lower the cost, given that it can mend `mendable` misses at most. The first few
   * edges often settle it.
   */
  @inline pays(unit: i32, direction: i32, mendable: i32): bool {
    const nodes = this.nodes;
    const caps = this.caps;
    const edges = this.edges;
    const weights = this.weights;
    const hopeless = -(<i32>min(min(this.slack, <i64>mendable * this.dearest), <i64>i32.MAX_VALUE));
    let saved = -direction * this.prices[unit];
    if (saved < hopeless) return false;
    for (let i = this.edgeStarts[unit], end = this.edgeStarts[unit + 1]; i < end && saved >= hopeless; i++) {
      const edge = edges[i];
      const node = Node.in(nodes, edge >> 1);
      const negative = -(edge & 1);
      const sum = node.sum;
      const state = node.state;
      const newSum = sum + direction * (weights ? changetype<Ints>(weights)[i] : negative | 1);
      saved +=
        node.cost(sum, state, caps) - node.cost(newSum, state + ((direction * POSITIVE) & ~negative), caps);
    }
    return saved > 0;
  }
}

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
    node.state |= i32(node.sum > 0);
  }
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

function listMisses(encoder: Encoder): void {
  const nodes = encoder.nodes;
  const touched = encoder.touched;
  const misses = encoder.misses;
  let count = 0;
  for (let i = 0, end = encoder.touchedCount; i < end; i++) {
    const index = touched[i];
    const node = Node.in(nodes, index);
    const sum = node.sum;
    const state = node.state;
    if ((state & ON) !== i32(sum > 0)) misses[count++] = (index << 2) | Node.classOf(sum, state);
  }
  let slack: i64 = 0;
  let dearest = 0;
  for (let i = 0; i < count; i++) {
    const node = Node.in(nodes, misses[i] >> 2);
    const cost = node.cost(node.sum, node.state, encoder.caps);
    slack += cost;
    dearest = max(dearest, cost);
  }
  encoder.dearest = dearest;
  encoder.missCount = count;
  encoder.slack = slack;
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
  for (let i = 0; i < encoder.codeLength; i++) encoder.isActive[encoder.code[i]] = 0;
}

/** The row of parents that could mend a miss: negative ones for a driven zero, positive ones otherwise. */
function menders(miss: i32): i32 {
  return ((miss >> 2) << 1) | i32((miss & 3) === DRIVEN);
}

function countBallots(ballots: Ints, count: i32, votes: Shorts): void {
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const at = ballots.at(i);
    votes[load<i32>(at)] += 1;
    votes[load<i32>(at, 4)] += 1;
    votes[load<i32>(at, 8)] += 1;
    votes[load<i32>(at, 12)] += 1;
  }
  for (; i < count; i++) votes[ballots[i]] += 1;
}

/**
 * Each miss votes for the units that could mend it. Returns the number of votes. A loop over each short row
 * would end in a mispredicted branch, so rows are first copied end to end, a fixed number of vectors at a time.
 */
function vote(encoder: Encoder): i32 {
  const starts = encoder.parentStarts;
  const parents = encoder.parents;
  const ballots = encoder.ballots;
  const misses = encoder.misses;
  let cast = 0;
  let waiting = 0;
  for (let i = 0, count = encoder.missCount; i < count; i++) {
    const row = menders(misses[i]);
    const end = starts[row + 1];
    let j = starts[row];
    cast += end - j;
    do {
      const source = parents.at(j);
      const target = ballots.at(waiting);
      v128.store(target, v128.load(source));
      v128.store(target, v128.load(source, 16), 16);
      v128.store(target, v128.load(source, 32), 32);
      v128.store(target, v128.load(source, 48), 48);
      v128.store(target, v128.load(source, 64), 64);
      v128.store(target, v128.load(source, 80), 80);
      waiting += min(end - j, COPIED);
      j += COPIED;
      if (waiting > BALLOTS - COPIED) {
        countBallots(ballots, waiting, encoder.votes);
        waiting = 0;
      }
    } while (j < end);
  }
  countBallots(ballots, waiting, encoder.votes);
  return cast;
}

/** The fewest votes that few units would get by chance, from the Poisson tail. */
function votesNeeded(cast: i32, units: i32): i32 {
  const mean = <f32>cast / <f32>units;
  let needed = 1;
  for (
    let byChance = <f32>cast;
    byChance > CHANCE_CANDIDATES && needed < 64;
    byChance *= mean / <f32>needed
  ) {
    needed++;
  }
  return needed;
}

/** Ranks a unit by twice its votes less its other positive children, which is close to what it would save. */
function nominate(encoder: Encoder, unit: i32, votes: i32, count: i32): i32 {
  encoder.candidates[count] = ((<i64>(encoder.sizes[unit] - 3 * votes)) << 32) | <i64>unit;
  return count + 1 - encoder.isActive[unit];
}

/** Lists the units with `needed` votes or their own quorum, clears the votes, and returns how many. */
function countVotes(encoder: Encoder, cast: i32): i32 {
  const units = encoder.units;
  const votes = encoder.votes;
  const quorums = encoder.quorums;
  const needed = votesNeeded(cast, units);
  let count = 0;
  if (units / SCAN_UNITS_PER_VOTE <= cast) {
    const allNeeded = i16x8.splat(<i16>needed);
    for (let first = 0; first < units; first += 8) {
      const bar = i16x8.min_u(v128.load(quorums.at(first)), allNeeded);
      let passed = i16x8.bitmask(i16x8.ge_u(v128.load(votes.at(first)), bar));
      for (; passed !== 0; passed &= passed - 1) {
        const unit = first + ctz(passed);
        count = nominate(encoder, unit, votes[unit], count);
      }
      v128.store(votes.at(first), i16x8.splat(0));
    }
    return count;
  }
  const parents = encoder.parents;
  for (let i = 0; i < encoder.missCount; i++) {
    const row = menders(encoder.misses[i]);
    for (let j = encoder.parentStarts[row], end = encoder.parentStarts[row + 1]; j < end; j++) {
      const unit = parents[j];
      const got = votes[unit];
      if (got >= min(quorums[unit], needed)) count = nominate(encoder, unit, got, count);
      votes[unit] = 0;
    }
  }
  return count;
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
  const count = countVotes(encoder, vote(encoder));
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

function switchOff(encoder: Encoder): bool {
  const code = encoder.code;
  const before = encoder.codeLength;
  let kept = 0;
  for (let i = 0; i < before; i++) {
    const unit = code[i];
    if (encoder.pays(unit, -1, i32.MAX_VALUE)) encoder.toggle(unit, -1, true);
    else code[kept++] = unit;
  }
  encoder.codeLength = kept;
  return kept < before;
}

function prune(encoder: Encoder): void {
  for (let pass = 0; pass < MAX_PASSES && switchOff(encoder); pass++) listMisses(encoder);
}

/** Replaces the sample in `code` and `misses` with a description that no single switch shortens. */
export function repairCode(encoder: Encoder, tally: i32): void {
  if (encoder.units >= LARGE) fetchSample(encoder);
  unpack(encoder, i32(tally !== TALLY_NONE));
  prune(encoder);
  for (let pass = 0; pass < MAX_PASSES && encoder.missCount > 0 && switchOn(encoder); pass++) {
    listMisses(encoder);
    prune(encoder);
  }
  pack(encoder, i32(tally === TALLY_ALL || (tally === TALLY_INEXACT && encoder.missCount > 0)));
}
