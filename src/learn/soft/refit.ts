/* Step 2: with the codes fixed, move every node's edges and threshold toward their best. */

import type { Job } from "../../engine/job.js";
import { LANES } from "../../engine/kernels/logistic.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import {
  countItems,
  countRows,
  emptyRows,
  type Lists,
  rowLength,
  sliceLists,
  transpose,
} from "../../matrix/lists.js";
import { concatWeighted, transposeWeighted, type WeightedLists } from "../../matrix/weighted.js";
import type { Level } from "../../net/logistic/levels.js";
import { holdThresholds, originOfNodes } from "./origin.js";
import { TRAINING } from "./settings.js";
import { countUses, type State, shareState, type Table } from "./state.js";

/** Bounds the room that a task sets aside for its edges, as if every unit were a parent of every node. */
const EDGES_PER_TASK = 2 ** 22;
const TASKS_PER_THREAD = 3;

interface RefitInput extends Range {
  readonly key: string;
  readonly state: State;
  readonly table: Table;
  readonly level: number;
}

type Refitted = WeightedLists & { readonly thresholds: Float32Array };

interface Regression {
  readonly record: Int32Array;
  /** Per node, its edges, and the samples in which it is on. */
  readonly parents: WeightedLists;
  readonly ones: Lists;
}

function regressionsOf({ arena }: Context, { state, table }: RefitInput): Regression[] {
  const { levels, penalty, passes } = state;
  const samples = countRows(table.rows);
  const lifts = arena.uninitialized(Float32Array, LANES * samples).fill(1);
  let below = table.columns;
  return levels.map((level, i) => {
    const { units, nodes } = level;
    const codes = arena.copyLists(state.codes[i] ?? emptyRows(samples));
    const uses = transpose(codes, units, (length) => arena.zeros(Int32Array, length));
    const record = arena.struct("Regression", {
      penalty,
      price: TRAINING.edgeShares.price * penalty,
      entry: TRAINING.edgeShares.entry * penalty,
      round: passes,
      samples,
      units,
      codeStarts: codes.indptr,
      codes: codes.indices,
      useStarts: uses.indptr,
      uses: uses.indices,
      lifts,
      weights: arena.zeros(Float32Array, LANES * units),
      hits: arena.zeros(Float32Array, LANES * units),
      scaled: arena.uninitialized(Int32Array, units),
      earlier: state.origins?.[i]?.units ?? 0,
      origins: arena.zeros(Float32Array, LANES * units),
    });
    const ones = below;
    below = uses;
    return { record, parents: transposeWeighted(level, nodes), ones };
  });
}

export const refitTask = defineTask("soft.refit", (input: RefitInput, context: Context): Refitted => {
  const { arena, kernels } = context;
  const { key, state, level, start, end } = input;
  const { record, parents, ones } = context.keep(key, () => regressionsOf(context, input))[level];
  const thresholds = arena.copy(state.levels[level].thresholds.subarray(start, end));
  const own = arena.copyLists(sliceLists(ones, start, end));
  const edges = arena.copyLists(sliceLists(parents, start, end));
  const oldWeights = arena.copy(parents.weights.subarray(parents.indptr[start], parents.indptr[end]));
  const indptr = arena.zeros(Int32Array, end - start + 1);
  const indices = arena.uninitialized(Int32Array, (end - start) * state.levels[level].units + 1);
  const weights = arena.uninitialized(Float32Array, indices.length);
  const origin = originOfNodes(state.origins?.[level], start, end);
  const nodes = arena.struct("Nodes", {
    oneStarts: own.indptr,
    ones: own.indices,
    thresholds,
    starts: edges.indptr,
    parents: edges.indices,
    weights: oldWeights,
    newStarts: indptr,
    newParents: indices,
    newWeights: weights,
    originStarts: arena.copy(origin.indptr),
    originParents: arena.copy(origin.indices),
    originWeights: arena.copy(origin.weights),
    inertias: arena.copy(origin.inertias),
  });
  kernels.refitNodes(record, nodes, end - start, start);
  const count = indptr[end - start];
  return {
    indptr: indptr.slice(),
    indices: indices.slice(0, count),
    weights: weights.slice(0, count),
    thresholds: thresholds.slice(),
  };
});

/** Cuts layer 0's nodes, at multiples of `LANES`, into ranges of about equal work: their parents' uses and their ones. */
function cutNodes(job: Job, table: Table, { levels, codes }: State): Range[] {
  const [{ units, nodes, indptr, indices }] = levels;
  const meanActive = units === 0 ? 0 : countItems(codes[0]) / countRows(codes[0]);
  const work = Float64Array.from(
    { length: nodes },
    (_, node) => 1 + units + meanActive * rowLength(table.columns, node),
  );
  for (const [unit, uses] of (units === 0 ? [] : countUses(codes[0], units)).entries()) {
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) work[indices[edge]] += uses;
  }
  const share = work.reduce((sum, own) => sum + own) / (TASKS_PER_THREAD * job.threads);
  const cuts: Range[] = [];
  for (let start = 0, end = 1, sum = 0; end <= nodes; end++) {
    sum += work[end - 1];
    const full = sum >= share || (end - start) * units >= EDGES_PER_TASK;
    if (end < nodes && !(full && end % LANES === 0)) continue;
    cuts.push({ start, end });
    [start, sum] = [end, 0];
  }
  return cuts;
}

export async function refit(job: Job, table: Table, state: State): Promise<State> {
  const shared = { key: job.key(), state: shareState(job, state), table };
  const inputs = state.levels.flatMap(({ nodes }, level) =>
    (level === 0 ? cutNodes(job, table, state) : [{ start: 0, end: nodes }]).map((range) => ({
      ...shared,
      ...range,
      level,
    })),
  );
  const outputs = await job.map(refitTask, inputs);
  const levels = state.levels.map(({ units, nodes }, level): Level => {
    const thresholds = new Float32Array(nodes);
    const own = [...inputs.keys()].filter((i) => inputs[i].level === level);
    for (const i of own) thresholds.set(outputs[i].thresholds, inputs[i].start);
    const origin = state.origins?.[level];
    if (origin) holdThresholds(thresholds, origin);
    const parts = own.map((i) => outputs[i]);
    return { units, nodes, ...transposeWeighted(concatWeighted(parts), units), thresholds };
  });
  return { ...state, levels };
}
