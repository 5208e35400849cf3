/* The first units of a wide, sparse layer, in time that follows its ones. The exact steps go on from them. */

import type { Job } from "../../engine/job.js";
import { ranges, type Task } from "../../engine/task.js";
import type { Stopwatch } from "../../fit/stopwatch.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import { countItems, countRows, type Lists, ListsBuilder, rowLength } from "../../matrix/lists.js";
import { CLASSES, DRIVEN, edgeTo, MISS_ROWS } from "../../net/encode/cells.js";
import type { Description } from "../threshold/description.js";
import { coverTask, missesTask } from "./cover.js";
import { neighboursTask } from "./neighbours.js";

export const wideTasks: readonly Task<never, unknown>[] = [neighboursTask, coverTask, missesTask];

/** In a denser layer a related pair is hardly more frequent than any other, and a smaller one is quick anyway. */
const SUITED = { density: 1 / 48, ones: 2 ** 20 };
/** Rows shrink from round to round, so a wider window costs no more. */
const WINDOWS = [3, 6, 12];
/** A round that leaves this share of its ones is the last. If they are this share of all, the layer is not of this kind. */
const LEFT = { last: 0.75, unsuited: 0.25 };
/** A search skips its own repeats, so the nodes are cut in the same places on any number of threads. */
const SEARCHES = 16;
const ONES_PER_TASK = 2 ** 21;

/** The units so far. A unit is found from each of its close pairs, and a repeat begins or ends with the same two children. */
class Units {
  readonly buffer = new ListsBuffer();
  /** Per node, a linked list of the nodes that follow it as such a pair. A link is the next link and a node. */
  readonly #heads: Int32Array;
  readonly #links = [0, 0];

  constructor(nodes: number) {
    this.#heads = new Int32Array(nodes);
  }

  add(finds: Lists): void {
    const { indptr, indices } = finds;
    const kept = new ListsBuilder();
    for (let find = 0; find < countRows(finds); find++) {
      const [first, end] = [indptr[find], indptr[find + 1]];
      // A low node is the first child of many units, so each pair is filed under its inner node.
      if (this.#has(indices[first + 1], indices[first]) || this.#has(indices[end - 2], indices[end - 1]))
        continue;
      this.#file(indices[first + 1], indices[first]);
      this.#file(indices[end - 2], indices[end - 1]);
      kept.addSlice(indices, first, end);
    }
    this.buffer.append(kept.finish());
  }

  #has(node: number, other: number): boolean {
    for (let link = this.#heads[node]; link !== 0; link = this.#links[link])
      if (this.#links[link + 1] === other) return true;
    return false;
  }

  #file(node: number, other: number): void {
    this.#heads[node] = this.#links.push(this.#heads[node], other) - 2;
  }
}

function byRows<Shared>(
  job: Job,
  rows: Lists,
  shared: Shared,
): (Shared & { key: string; rows: Lists; start: number; end: number })[] {
  const [key, samples] = [job.key(), countRows(rows)];
  const max = Math.ceil((samples * ONES_PER_TASK) / (countItems(rows) + 1));
  return job.split(samples, { max }).map((range) => ({ ...shared, ...range, key, rows }));
}

/** Makes the units and their codes the description's. */
async function install(description: Description, units: Lists, rounds: Lists[]): Promise<void> {
  const { job, nodes, cells } = description;
  const inputs = byRows(job, description.misses.rows, { nodes, units, rounds });
  const [codes, misses] = [description.codes.draft("rows"), description.misses.draft("rows")];
  for await (const part of job.stream(missesTask, inputs, "encode")) {
    codes.append(part.codes);
    misses.append(part.misses);
    for (const node of part.again) cells[CLASSES * node + DRIVEN]--;
  }
  await description.codes.commit("rows", countRows(units));
  await description.misses.commit("rows", MISS_ROWS * nodes);
  const uses = description.codes.columns;
  for (const { start, end } of ranges(countRows(units), 2 ** 14)) {
    for (let unit = start; unit < end; unit++) {
      for (let i = units.indptr[unit]; i < units.indptr[unit + 1]; i++)
        cells[CLASSES * units.indices[i] + DRIVEN] += rowLength(uses, unit);
    }
    await job.pause();
  }
  await description.addUnits({ ...units, indices: units.indices.map((node) => edgeTo(node, false)) });
}

/** Takes a description that has no units, and only the rows of its misses. Says whether it has given it units, and both sides. */
export async function outline(description: Description, stopwatch: Stopwatch): Promise<boolean> {
  const { job, nodes, samples } = description;
  let rows = description.misses.rows;
  const ones = countItems(rows);
  if (ones < SUITED.ones || ones > SUITED.density * samples * nodes) return false;
  const found = new Units(nodes);
  const rounds: Lists[] = [];
  for (const window of WINDOWS) {
    const [first, before] = [countRows(found.buffer.lists), countItems(rows)];
    const shared = { key: job.key(), rows, nodes, window };
    const searches = ranges(nodes, Math.ceil(nodes / SEARCHES)).map((range) => ({ ...shared, ...range }));
    await stopwatch.time("discover", async () => {
      for await (const finds of job.stream(neighboursTask, searches, "discover")) found.add(finds);
    });
    const units = found.buffer.lists;
    if (countRows(units) === first) break;
    const [codes, left] = [new ListsBuffer(), new ListsBuffer()];
    const inputs = byRows(job, rows, { nodes, units, first });
    await stopwatch.time("encode", async () => {
      for await (const part of job.stream(coverTask, inputs, "encode")) {
        codes.append(part.codes);
        left.append(part.left);
      }
    });
    rounds.push(codes.lists);
    rows = left.lists;
    if (countItems(rows) === 0 || countItems(rows) > LEFT.last * before) break;
  }
  if (countItems(rows) > LEFT.unsuited * ones) return false;
  await stopwatch.time("encode", () => install(description, found.buffer.lists, rounds));
  return true;
}
