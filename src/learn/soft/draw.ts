/* Step 1: with the edges fixed, move each sample's chain on. */

import type { Job } from "../../engine/job.js";
import { LANES } from "../../engine/kernels/logistic.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { concatLists, countRows, type Lists, sliceLists } from "../../matrix/lists.js";
import { Chains } from "../../net/logistic/chains.js";
import { Random } from "../../random.js";
import { type State, shareState, type Table } from "./state.js";

/** Bounds the room that a task sets aside for its codes, as if every unit were on. */
const UNITS_PER_TASK = 2 ** 23;

interface DrawInput extends Range {
  readonly key: string;
  readonly state: State;
  readonly rows: Lists;
  readonly sweeps: number;
  /** Per group of `LANES` samples, which is what the range counts. */
  readonly seeds: Int32Array;
}

export const drawTask = defineTask("soft.draw", (input: DrawInput, context: Context): Lists[] => {
  const { key, state, rows, sweeps, seeds, start, end } = input;
  const chains = context.keep(key, () => new Chains(context, state.levels));
  const own = (lists: Lists): Lists =>
    sliceLists(lists, LANES * start, Math.min(countRows(rows), LANES * end));
  return chains.redraw(own(rows), state.codes.map(own), sweeps, seeds.subarray(start, end));
});

export async function draw(
  job: Job,
  { rows }: Table,
  state: State,
  seed: number,
  sweeps = 1,
): Promise<State> {
  const random = new Random(seed, "draw", state.passes);
  const seeds = job.shared("seeds", Int32Array, Math.ceil(countRows(rows) / LANES));
  for (let i = 0; i < seeds.length; i++) seeds[i] = random.below(2 ** 32);
  const units = state.levels.reduce((sum, level) => sum + level.units, 1);
  const shared = { key: job.key(), state: shareState(job, state), rows, sweeps, seeds };
  const inputs = job
    .split(seeds.length, { max: Math.ceil(UNITS_PER_TASK / (LANES * units)) })
    .map((range) => ({ ...shared, ...range }));
  const parts = await job.map(drawTask, inputs);
  const codes = state.codes.map((_, i) => concatLists(parts.map((part) => part[i])));
  return { ...state, codes, passes: state.passes + 1 };
}
