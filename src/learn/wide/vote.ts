/* A pair misses its unit's uses in which one of the two is cancelled or lost. The ones that those leave point to the unit. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import { countRows, type Lists, ListsBuilder, rowOf } from "../../matrix/lists.js";
import { edgeTo, nodeOf } from "../../net/encode/cells.js";
import { Repeats } from "../../stats/counts/repeats.js";
import type { View } from "../threshold/description.js";
import { WIDE } from "../threshold/settings.js";

type VoteInput = Range & Pick<View, "parents" | "units"> & { key: string; rows: Lists };

export const voteTask = defineTask("wide.vote", (input: VoteInput, context: Context): Lists => {
  const { key, rows, parents, units, start, end } = input;
  const repeats = context.keep(key, () => new Repeats(context, units));
  const offers = new ListsBuilder();
  for (let row = start; row < end; row++) {
    const edges = rowOf(rows, row).map((one) => edgeTo(nodeOf(one), false));
    offers.addRow(
      edges.length < WIDE.fewestChildren ? [] : repeats.among(parents, edges, WIDE.fewestChildren),
    );
  }
  return offers.finish();
});

/** Per row of unexplained ones, the units that have a few of them for children. */
export async function vote(job: Job, rows: Lists, { parents, units }: View): Promise<Lists> {
  const shared = { key: job.key(), rows, parents, units };
  const inputs = job.split(countRows(rows)).map((range) => ({ ...shared, ...range }));
  const offers = new ListsBuffer();
  for await (const part of job.stream(voteTask, inputs, "encode")) offers.append(part);
  return offers.lists;
}
