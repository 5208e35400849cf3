/* With the edges fixed, move the codes of all layers on together. */

import { type Context, defineTask, type Range } from "../../engine/task.js";
import { countItems, type Lists, sliceLists } from "../../matrix/lists.js";
import { BLOCK, Gibbs, PER_NAT } from "../../net/gibbs.js";
import { Random } from "../../random.js";
import { countNodes, type Level, type Stack } from "./stack.js";

/** Bounds what one task copies. */
const ONES_PER_TASK = 2 ** 21;

interface DrawInput extends Range {
  readonly key: string;
  readonly levels: readonly Level[];
  readonly rows: readonly Lists[];
  readonly heats: readonly number[];
  readonly seed: number;
}

export const drawTask = defineTask("joint.draw", (input: DrawInput, context: Context) => {
  const { key, levels, rows, heats, seed, start, end } = input;
  const gibbs = context.keep(key, () => new Gibbs(context, levels, heats));
  const own = rows.map((lists) => sliceLists(lists, start, end));
  const codes = gibbs.draw(own, (block) => Math.imul(seed + start + BLOCK * block, 0x2c1b3c6d));
  return { codes, entropies: gibbs.takeEntropies() };
});

/** A sweep at each of the `heats`, over the samples from `first` on, and under other `levels` if those are given. */
export async function draw(
  stack: Stack,
  heats: readonly number[],
  { first = 0, levels = stack.levels } = {},
): Promise<void> {
  const { job, samples } = stack;
  if (levels.length < 2) return;
  const rows = levels.map((_, level) => stack.bits(level).rows);
  const shared = {
    key: job.key(),
    levels: levels.map((level, i) => stack.share(i, level)),
    rows,
    heats,
    seed: new Random(stack.seed, "draw", stack.steps++).below(2 ** 31),
  };
  const max = Math.ceil((samples * ONES_PER_TASK) / (BLOCK * (countItems(rows[0]) + 1)));
  const inputs = job.split(Math.ceil((samples - first) / BLOCK), { max }).map(({ start, end }) => ({
    ...shared,
    start: first + BLOCK * start,
    end: Math.min(samples, first + BLOCK * end),
  }));
  const drafts = rows.slice(1).map((old, i) => {
    const draft = stack.bits(i + 1).draft("rows");
    draft.append(old, 0, first);
    return draft;
  });
  const sums = stack.widths.map((units) => new Float64Array(units));
  for await (const { codes, entropies } of job.stream(drawTask, inputs, "draw")) {
    for (const [i, sum] of sums.entries()) {
      drafts[i].append(codes[i]);
      for (let unit = 0; unit < sum.length; unit++) sum[unit] += entropies[i][unit];
    }
  }
  for (const [i, sum] of sums.entries()) {
    const level = stack.levels[i + 1];
    stack.levels[i + 1] = { ...level, entropies: Float32Array.from(sum, (steps) => steps / PER_NAT) };
    await stack.bits(i + 1).commit("rows", countNodes(level));
  }
}
