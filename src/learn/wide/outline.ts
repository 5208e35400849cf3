/* The first units of a wide, sparse layer, in time that follows its ones. The exact steps go on from them. */

import type { Job } from "../../engine/job.js";
import { ranges, type Task } from "../../engine/task.js";
import { transposeInto } from "../../engine/transpose.js";
import type { Stopwatch } from "../../fit/stopwatch.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import { countItems, countRows, type Lists, rowLength } from "../../matrix/lists.js";
import { CLASSES, DRIVEN, edgeTo, MISS_ROWS } from "../../net/encode/cells.js";
import { Random } from "../../random.js";
import type { Description } from "../threshold/description.js";
import { heirsOf } from "../threshold/heirs.js";
import { WIDE } from "../threshold/settings.js";
import { type CoverInput, coverTask } from "./cover.js";
import { Distinct } from "./distinct.js";
import { groupsTask } from "./groups.js";
import { growTask } from "./grow.js";
import { type Ones, pairsTask } from "./pairs.js";
import { vote, voteTask } from "./vote.js";

export const wideTasks: readonly Task<never, unknown>[] = [
  pairsTask,
  growTask,
  groupsTask,
  coverTask,
  voteTask,
];

const ONES_PER_TASK = 2 ** 19;
/** About 16 children in 16 uses. It only sizes a table. */
const ONES_PER_FIND = 256;
const FINDS_PER_TASK = 2 ** 12;

/** Adds the units that the lots of one round show. Returns, per sample, the finds that it is a use of, and each find's unit. */
async function discover(
  job: Job,
  ones: Ones,
  { units, parents, codes }: { units: Distinct; parents: Lists; codes: readonly Lists[] },
): Promise<Pick<CoverInput, "offers" | "names">> {
  const [samples, round] = [countRows(ones.rows), codes.length];
  const [salt, shards] = [new Random("lots", round).below(2 ** 30), Math.ceil(job.threads / WIDE.lots.count)];
  const counts = Array.from({ length: WIDE.lots.count * shards }, (_, i) => ({
    ...ones,
    lot: { salt, bits: WIDE.lots.bits[round], index: Math.floor(i / shards) },
    shard: i % shards,
    shards,
  }));
  const sighted = new Distinct(countItems(ones.rows) / ONES_PER_FIND);
  for await (const uses of job.stream(pairsTask, counts, "discover")) sighted.add(uses);
  const earlier = { parents, units: countRows(units.lists), codes };
  const shared = { ...ones, ...earlier, key: job.key(), uses: sighted.lists };
  const growths = job
    .split(countRows(shared.uses), { max: FINDS_PER_TASK })
    .map((range) => ({ ...shared, ...range }));
  const names = job.shared("names", Int32Array, countRows(shared.uses));
  let next = 0;
  for await (const { finds, known } of job.stream(growTask, growths, "discover")) {
    names.set(
      units.add(finds).map((unit, i) => Math.max(unit, known[i])),
      next,
    );
    next += countRows(finds);
  }
  const offers = new ListsBuffer();
  await transposeInto(job, shared.uses, samples, offers);
  return { offers: [offers.lists], names };
}

/** Appends the samples' codes and misses, and tells `onAgain` of the cells that a second parent drives. */
async function cover(
  job: Job,
  shared: Omit<CoverInput, "key" | "start" | "end">,
  [codes, misses]: readonly ListsBuffer[],
  onAgain?: (node: number) => void,
): Promise<void> {
  const [key, samples] = [job.key(), countRows(shared.rows)];
  const max = Math.ceil((samples * ONES_PER_TASK) / (countItems(shared.rows) + 1));
  const inputs = job.split(samples, { max }).map((range) => ({ ...shared, ...range, key }));
  for await (const part of job.stream(coverTask, inputs, "encode")) {
    codes.append(part.codes);
    misses.append(part.misses);
    if (onAgain) part.again.forEach(onAgain);
  }
}

/** Makes the units and their codes the description's. */
async function install(description: Description, units: Lists, rounds: Lists[], left: Lists): Promise<void> {
  const { job, nodes, cells, codes, misses } = description;
  const { indptr, indices } = units;
  await description.addUnits({ indptr, indices: indices.map((node) => edgeTo(node, false)) });
  const offers = [...rounds, await vote(job, left, description.view)];
  const names = await heirsOf(job, description.view);
  for (let unit = 0; unit < names.length; unit++)
    while (names[names[unit]] !== names[unit]) names[unit] = names[names[unit]];
  const shared = { rows: misses.rows, nodes, units, offers, names, listsLost: true };
  await cover(
    job,
    shared,
    [codes.draft("rows"), misses.draft("rows")],
    (node) => cells[CLASSES * node + DRIVEN]--,
  );
  misses.release("rows");
  await codes.commit("rows", countRows(units));
  await misses.commit("rows", MISS_ROWS * nodes);
  for (const { start, end } of ranges(countRows(units), 2 ** 14)) {
    for (let unit = start; unit < end; unit++) {
      const uses = rowLength(codes.columns, unit);
      for (let i = indptr[unit], last = indptr[unit + 1]; i < last; i++)
        cells[CLASSES * indices[i] + DRIVEN] += uses;
    }
    await job.pause();
  }
}

/** Takes a description that has no units, and only the rows of its misses. Says whether it has given it units, and both sides. */
export async function outline(description: Description, stopwatch: Stopwatch): Promise<boolean> {
  const { job, nodes, samples } = description;
  let rows = description.misses.rows;
  const ones = countItems(rows);
  if (ones < WIDE.suited.ones || ones > WIDE.suited.density * samples * nodes) return false;
  const units = new Distinct(ones / ONES_PER_FIND);
  const rounds: Lists[] = [];
  const parents = new ListsBuffer();
  while (rounds.length < WIDE.lots.bits.length) {
    await transposeInto(job, units.lists, nodes, parents);
    if (rounds.length === 1 && (await job.run(groupsTask, { children: units.lists, parents: parents.lists })))
      return false;
    const before = countItems(rows);
    const sighted = await stopwatch.time("discover", () =>
      discover(job, { rows, nodes }, { units, parents: parents.lists, codes: rounds }),
    );
    const [codes, rest] = [new ListsBuffer(), new ListsBuffer()];
    rest.reserve(samples, before);
    const shared = { ...sighted, rows, nodes, units: units.lists, listsLost: false };
    await stopwatch.time("encode", () => cover(job, shared, [codes, rest]));
    rounds.push(codes.lists);
    rows = rest.lists;
    if (countItems(rows) === 0 || countItems(rows) > WIDE.left.last * before) break;
  }
  if (countItems(rows) > WIDE.left.unsuited * ones) return false;
  await stopwatch.time("encode", () => install(description, units.lists, rounds, rows));
  return true;
}
