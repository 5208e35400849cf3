import type { Arena } from "../engine/arena.js";
import type { Context } from "../engine/task.js";
import { BATCH_ROWS } from "../matrix/batch.js";
import { countRows, type Lists } from "../matrix/lists.js";
import type { Edges, Staged } from "./edges.js";
import type { Layer } from "./net.js";

/** The kernels walk nodes in groups of a vector's bits, and may write this many indices past their last. */
const GROUP = 128;
const OVERWRITE = 4;
/** A cache line of words between the rows' bitmaps, so that they don't all fall in one cache set. */
const ROW_PADDING = 16;

function wholeGroups(nodes: number): number {
  return GROUP * Math.ceil(nodes / GROUP);
}

/** The thresholds, and a bit for each of the `resting` nodes that are on with no active parent. */
function stageThresholds(
  arena: Arena,
  values: Float32Array,
): { values: Float32Array; restMarks: Int32Array; resting: number } {
  const padded = arena.zeros(Float32Array, wholeGroups(values.length));
  const restMarks = arena.zeros(Int32Array, padded.length / 32);
  padded.set(values);
  let resting = 0;
  for (let node = 0; node < values.length; node++) {
    if (values[node] >= 0) continue;
    restMarks[node >> 5] |= 1 << node;
    resting++;
  }
  return { values: padded, restMarks, resting };
}

/** Scatter-add: any weights, in a time that follows the active units' edges. */
export function scatterKernel(
  { arena, kernels }: Context,
  { nodes, thresholds }: Layer,
): (staged: Staged, visits: number) => Lists {
  const sums = arena.zeros(Float32Array, wholeGroups(nodes));
  const marks = arena.zeros(Int32Array, wholeGroups(nodes) / 32);
  const summary = arena.zeros(Int32Array, wholeGroups(marks.length) / 32);
  const words = arena.uninitialized(Int32Array, marks.length + OVERWRITE);
  const staged = thresholds && stageThresholds(arena, thresholds);
  return ({ edges, codes }, visits) => {
    const rows = countRows(codes);
    const indptr = arena.uninitialized(Int32Array, rows + 1);
    const most = visits + rows * (staged?.resting ?? 0);
    const on = arena.uninitialized(Int32Array, Math.min(most, rows * nodes) + OVERWRITE);
    kernels.scatterRows(
      edges.indptr,
      edges.indices,
      edges.weights,
      staged?.values ?? 0,
      staged?.restMarks ?? 0,
      nodes,
      codes.indptr,
      codes.indices,
      rows,
      sums,
      marks,
      summary,
      words,
      indptr,
      on,
    );
    return { indptr: indptr.slice(), indices: on.slice(0, indptr[rows]) };
  };
}

/**
 * Bit-sliced counters: ±1 weights, in a time that follows all the edges. It gives nothing for a layer that it
 * can't run. `edges` and the codes are in the arena.
 */
export function slicedKernel(
  { arena, kernels }: Context,
  { units, nodes, thresholds }: Layer,
  edges: Edges,
): (codes: Lists) => Lists | undefined {
  // Set aside now, and filled only if some batch is dense enough to come here.
  const byNode = [
    arena.uninitialized(Int32Array, nodes),
    arena.uninitialized(Int32Array, nodes + 1),
    arena.uninitialized(Int32Array, edges.indices.length + 7 * nodes),
  ] as const;
  const stride = wholeGroups(nodes) / 32 + ROW_PADDING;
  let usable: number | undefined;
  return (codes) => {
    usable ??= kernels.listVoters(
      edges.indptr,
      edges.indices,
      edges.weights,
      thresholds ? arena.copy(thresholds) : 0,
      units,
      nodes,
      ...byNode,
    );
    if (!usable) return undefined;
    const rows = countRows(codes);
    const votes = arena.zeros(Int32Array, 4 * (1 + 2 * units));
    const tile = arena.uninitialized(Int32Array, 4 * 32);
    const bitmaps = arena.zeros(Int32Array, BATCH_ROWS * stride);
    const indptr = arena.uninitialized(Int32Array, rows + 1);
    const on = arena.uninitialized(Int32Array, rows * nodes + OVERWRITE);
    kernels.slicedRows(
      ...byNode,
      units,
      nodes,
      codes.indptr,
      codes.indices,
      rows,
      votes,
      tile,
      bitmaps,
      stride,
      indptr,
      on,
    );
    return { indptr: indptr.slice(), indices: on.slice(0, indptr[rows]) };
  };
}
