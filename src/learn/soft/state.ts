import type { Job } from "../../engine/job.js";
import { countRows, type Lists } from "../../matrix/lists.js";
import type { Level } from "../../net/logistic/levels.js";
import type { Origin } from "./origin.js";

/** The samples that the learner works on, in shared memory. */
export interface Table {
  /** Per sample its ones, and per node the samples in which it is on. */
  readonly rows: Lists;
  readonly columns: Lists;
}

/** Where a fit stands. It is plain data, which every step leaves as it was, so going back costs nothing. */
export interface State {
  /** From the bottom up. The last has no units. */
  readonly levels: readonly Level[];
  /** For each level but the last: per sample of the table, the units that its chain has on. */
  readonly codes: readonly Lists[];
  /** In nats, per unit of a weight's size. */
  readonly penalty: number;
  /** The passes that led here, which seed the next one. */
  readonly passes: number;
  /** Per level, in a fit that goes on from an earlier net. */
  readonly origins?: readonly Origin[];
}

/** Per unit or node, the samples that have it on. */
export function countUses({ indices }: Lists, width: number): Int32Array {
  const uses = new Int32Array(width);
  for (let i = 0; i < indices.length; i++) uses[indices[i]]++;
  return uses;
}

/** The same as shares. None is nearer to 0 or 1 than half a sample. */
export function ratesIn(lists: Lists, width: number): Float64Array {
  const samples = countRows(lists);
  return Float64Array.from(
    countUses(lists, width),
    (uses) => Math.min(Math.max(uses, 0.5), samples - 0.5) / samples,
  );
}

export function shareLists(job: Job, slot: string, { indptr, indices }: Lists): Lists {
  return { indptr: job.share(`${slot} indptr`, indptr), indices: job.share(`${slot} indices`, indices) };
}

/** The levels in shared memory, until the next call. */
export function shareLevels(job: Job, levels: readonly Level[]): Level[] {
  return levels.map((level, i) => ({
    ...level,
    ...shareLists(job, `edges ${i}`, level),
    weights: job.share(`weights ${i}`, level.weights),
    thresholds: job.share(`thresholds ${i}`, level.thresholds),
  }));
}

/** The state in shared memory, until the next call. */
export function shareState(job: Job, state: State): State {
  return {
    ...state,
    levels: shareLevels(job, state.levels),
    codes: state.codes.map((lists, i) => shareLists(job, `codes ${i}`, lists)),
  };
}
