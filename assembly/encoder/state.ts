// What the encoder holds of a layer and of the sample in hand.

import { Bytes, Ints, Longs, Shorts } from "../arrays";

export const ON = 1;
export const TOUCHED = 2;
/** `Node.state` counts the positive parents that are on in steps of this, above the two flags. */
const POSITIVE = 4;
export const CANCELLED = 1;
export const DRIVEN = 2;

/**
 * All that the encoder knows about a node, in half a cache line.
 *
 *   | sum | state | cost of each outcome: 6 × u16 | cells seen per class: 3 × i32 |
 *   0     4       8                               20                              32
 *
 * A cell's class is 0 (idle), 1 (cancelled) or 2 (driven), and its outcome is 2 × class + its bit.
 *
 * `sum` has the node's threshold taken off. A negative threshold counts as a positive parent that is always on.
 */
@unmanaged
export class Node {
  sum: i32;
  state: i32;

  @inline static in(nodes: usize, node: i32): Node {
    return changetype<Node>(nodes + ((<usize>node) << 5));
  }

  @inline static classOf(sum: i32, state: i32): i32 {
    return i32(state >= POSITIVE) + i32(sum > 0);
  }

  @inline cost(sum: i32, state: i32, caps: Ints): i32 {
    return this.costOf((Node.classOf(sum, state) << 1) | (state & ON), caps);
  }

  @inline costOf(outcome: i32, caps: Ints): i32 {
    return min(<i32>load<u16>(changetype<usize>(this) + ((<usize>outcome) << 1), 8), caps[outcome]);
  }

  @inline tally(cellClass: i32, change: i32): void {
    const at = changetype<usize>(this) + ((<usize>cellClass) << 2);
    store<i32>(at, load<i32>(at, 20) + change, 20);
  }
}

/** An edge is 2 × node + 1 if it is negative. A miss is 4 × node + the cell's class. */
@unmanaged
export class Encoder {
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
  /** Per node, its `sum` and `state` under the empty code. Null when every threshold is 0. */
  rest: usize;
  /** How far an edge of the largest weight moves a sum. */
  step: i32;
  /** The cheapest code that a search has met. */
  best: Ints;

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

export function listMisses(encoder: Encoder): void {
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
