// A threshold layer, one sample at a time: each active unit adds its weights to its children's sums.
import { Floats, Ints } from "../arrays";
import { drainOnes, drainWords } from "./bitmap";

/** Scanning this many nodes' sums costs about as much as visiting one edge again. */
const NODES_PER_EDGE = 20;

/**
 * Lists, per row, the nodes whose sum is above their threshold. `sums` (a float per node) and `marks` (a bit per
 * node) come and go zeroed. `restMarks` has the bits of the nodes whose threshold is negative, and both it and
 * `thresholds` are null if all thresholds are 0. These four have room for whole groups of 128 nodes. `summary` has a
 * zeroed bit for each word of `marks`, and `words` has room to list them.
 */
export function scatterRows(
  edgeStarts: Ints,
  children: Ints,
  weights: Floats,
  thresholds: usize,
  restMarks: usize,
  nodes: i32,
  codeStarts: Ints,
  codes: Ints,
  rows: i32,
  sums: Floats,
  marks: Ints,
  summary: Ints,
  words: Ints,
  onStarts: Ints,
  on: Ints,
): void {
  onStarts[0] = 0;
  for (let row = 0; row < rows; row++) {
    const first = codeStarts[row];
    const last = codeStarts[row + 1];
    // The list's next place is overwritten below. Storing there keeps the compiler from dropping the loads.
    on[onStarts[row]] = fetchEdges(edgeStarts, children, weights, codes, first, last);
    let visited = 0;
    for (let i = first; i < last; i++) {
      const start = edgeStarts[codes[i]];
      const end = edgeStarts[codes[i] + 1];
      for (let edge = start; edge < end; edge++) sums[children[edge]] += weights[edge];
      visited += end - start;
    }
    if (visited > nodes / NODES_PER_EDGE) {
      if (thresholds) compareAll(sums, changetype<Floats>(thresholds), nodes, marks);
      else markAll(sums, nodes, marks);
    } else if (thresholds) {
      memory.copy(marks.at(0), restMarks, (nodes + 7) >> 3);
      for (let i = first; i < last; i++) {
        compareChildren(
          children,
          edgeStarts[codes[i]],
          edgeStarts[codes[i] + 1],
          sums,
          changetype<Floats>(thresholds),
          marks,
        );
      }
      // Only now, since a child of two units is compared twice.
      for (let i = first; i < last; i++) {
        for (let edge = edgeStarts[codes[i]], end = edgeStarts[codes[i] + 1]; edge < end; edge++)
          sums[children[edge]] = 0;
      }
    } else {
      for (let i = first; i < last; i++) {
        markChildren(children, edgeStarts[codes[i]], edgeStarts[codes[i] + 1], sums, marks, summary);
      }
      onStarts[row + 1] = drainWords(
        marks,
        words,
        drainOnes(summary, (nodes + 31) >> 5, words, 0),
        on,
        onStarts[row],
      );
      continue;
    }
    onStarts[row + 1] = drainOnes(marks, nodes, on, onStarts[row]);
  }
}

/** Touches each unit's edges so that their cache misses overlap, since wasm has no prefetch. Gives junk. */
function fetchEdges(
  edgeStarts: Ints,
  children: Ints,
  weights: Floats,
  codes: Ints,
  first: i32,
  last: i32,
): i32 {
  const weightBits = changetype<Ints>(weights);
  let junk = 0;
  for (let i = first; i < last; i++) {
    const start = edgeStarts[codes[i]];
    const end = edgeStarts[codes[i] + 1];
    const middle = (start + end) >>> 1;
    junk ^= children[start] ^ children[middle] ^ children[end];
    junk ^= weightBits[start] ^ weightBits[middle] ^ weightBits[end];
  }
  return junk;
}

/** Marks those of one unit's children whose sums are above 0, and zeroes the sums. */
function markChildren(children: Ints, start: i32, end: i32, sums: Floats, marks: Ints, summary: Ints): void {
  for (let edge = start; edge < end; edge++) {
    const child = children[edge];
    // A float is above 0 exactly when its bits are, as an integer.
    const on = i32(load<i32>(sums.at(child)) > 0);
    marks[child >> 5] |= on << child;
    summary[child >> 10] |= on << (child >> 5);
    store<i32>(sums.at(child), 0);
  }
}

/** The same for every node, 16 at a time. */
function markAll(sums: Floats, nodes: i32, marks: Ints): void {
  const zero = i32x4.splat(0);
  for (let node = 0; node < nodes; node += 16) {
    const at = sums.at(node);
    // Narrowing saturates, so each sum's bits keep their sign and stay 0 only if they were.
    const low = i16x8.narrow_i32x4_s(v128.load(at), v128.load(at, 16));
    const high = i16x8.narrow_i32x4_s(v128.load(at, 32), v128.load(at, 48));
    store<u16>(
      marks.at(0) + <usize>(node >> 3),
      i8x16.bitmask(i8x16.gt_s(i8x16.narrow_i16x8_s(low, high), zero)),
    );
    v128.store(at, zero);
    v128.store(at, zero, 16);
    v128.store(at, zero, 32);
    v128.store(at, zero, 48);
  }
}

/** Sets or clears the marks of one unit's children, by whether their sums are above their thresholds. */
function compareChildren(
  children: Ints,
  start: i32,
  end: i32,
  sums: Floats,
  thresholds: Floats,
  marks: Ints,
): void {
  for (let edge = start; edge < end; edge++) {
    const child = children[edge];
    marks[child >> 5] = (marks[child >> 5] & ~(1 << child)) | (i32(sums[child] > thresholds[child]) << child);
  }
}

/** The same for every node, 8 at a time. It also zeroes the sums. */
function compareAll(sums: Floats, thresholds: Floats, nodes: i32, marks: Ints): void {
  for (let node = 0; node < nodes; node += 8) {
    const at = sums.at(node);
    const low = f32x4.gt(v128.load(at), v128.load(thresholds.at(node)));
    const high = f32x4.gt(v128.load(at, 16), v128.load(thresholds.at(node), 16));
    store<u8>(marks.at(0) + <usize>(node >> 3), i16x8.bitmask(i16x8.narrow_i32x4_s(low, high)));
    v128.store(at, i32x4.splat(0));
    v128.store(at, i32x4.splat(0), 16);
  }
}
