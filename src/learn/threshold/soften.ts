/*
 * The way into a layer too dense for hard codes. With many units on, no single one stands clear of the others, and
 * discovery finds only a few children of a few units. As logistic units those grow whole, and each that does lowers
 * the noise for the rest. So the two take turns until no more come, and then their codes are handed back.
 */

import { defineTask, type Range, ranges } from "../../engine/task.js";
import { transposeInto } from "../../engine/transpose.js";
import type { FitSettings } from "../../fit/fitted.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import { countItems, countRows, type Lists, ListsBuilder, listsFrom, rowOf } from "../../matrix/lists.js";
import { endOf, IDLE, missAt, nodeOf } from "../../net/encode/cells.js";
import { independentLevel, logistic } from "../../net/logistic/levels.js";
import { Random } from "../../random.js";
import { addUnits } from "../soft/grow.js";
import { noCodes, ratesIn, type State, shareLists, shareState, type Table } from "../soft/state.js";
import { tidy } from "../soft/tidy.js";
import { Trainer } from "../soft/trainer.js";
import type { Description, View } from "./description.js";
import { Harvest } from "./harvest.js";
import { Surprises } from "./surprises.js";

/** A unit of a dense layer moves each child only a little, and it takes this many samples to see which. */
export const SOFT_SAMPLES = 12_288;
/** Under this share of ones, units stand clear of each other, and a layer that was not found is not there. */
const DENSE = 0.05;
/** A new unit's weights and rate. */
const SEED = { weight: 2.5, rate: 0.015 };
/** The most searches in a turn. They end sooner once there is a new unit for each node. */
const SEARCHES = 4;
/** High enough that a false edge seldom comes in: its slope must reach about 3.5 standard errors. */
const PENALTY = 6;
const PASSES = 8;
/** Units with a higher cosine are one. A lower bar would fold a new unit back into the fusion that it is part of. */
const TWIN_COSINE = 0.88;
/** The turns end once one lowers the surprising ones by less than this share of all the ones. */
const MIN_PROGRESS = 0.02;
const ROWS_PER_TASK = 2 ** 10;

interface ThinningInput extends Range {
  readonly rows: Lists;
  readonly state: State;
  readonly rates: Float32Array;
  readonly seed: number;
}

/** Keeps each 1 as often as the units leave it surprising. What they explain then no longer co-fires. */
export const thinTask = defineTask("threshold.thin", (input: ThinningInput): Lists => {
  const { rows, state, rates, seed, start, end } = input;
  const [{ nodes, indptr, indices, weights, thresholds }] = state.levels;
  const [codes = noCodes(end)] = state.codes;
  const random = new Random(seed, "thin", state.passes, start);
  const sums = new Float32Array(nodes);
  const misses = new ListsBuilder();
  for (let row = start; row < end; row++) {
    sums.fill(0);
    for (const unit of rowOf(codes, row)) {
      for (let edge = indptr[unit], last = indptr[unit + 1]; edge < last; edge++)
        sums[indices[edge]] += weights[edge];
    }
    for (const node of rowOf(rows, row)) {
      if (random.uniform() * (1 - rates[node]) < logistic(thresholds[node] - sums[node]))
        misses.push(missAt(node, IDLE));
    }
    misses.endRow();
  }
  return misses.finish();
});

/** Whether the samples of a description have enough ones for soft codes to be worth a try. */
export function isDense({ misses, samples, nodes }: View): boolean {
  return countItems(misses) > DENSE * samples * nodes;
}

/** Soft units for a description that has no units yet: how many, and a draw of each sample's code. */
export async function findSoftUnits(
  { job, view }: Description,
  settings: FitSettings,
): Promise<{ units: number; codes: Lists }> {
  const { seed, stopwatch } = settings;
  const { nodes, samples } = view;
  const rows = shareLists(job, "table", {
    indptr: view.misses.indptr,
    indices: view.misses.indices.map(nodeOf),
  });
  const columns = new ListsBuffer();
  await transposeInto(job, rows, nodes, columns);
  const table: Table = { rows, columns: columns.lists };
  const trainer = new Trainer(settings, table);
  const rates = job.share("node rates", Float32Array.from(ratesIn(rows, nodes)));
  const surprises = await Surprises.over(job, samples, nodes);
  const random = new Random(seed, "soften");

  /** The surprising ones, in parts. */
  function thin(state: State): Promise<Lists[]> {
    const shared = { rows, state: shareState(job, state), rates, seed };
    return job.map(
      thinTask,
      ranges(samples, ROWS_PER_TASK).map((range) => ({ ...shared, ...range })),
    );
  }

  /** A search sees only some of an anchor's samples, so with the rows in another order it finds other units. */
  async function seedsIn(parts: readonly Lists[]): Promise<Lists> {
    const harvest = new Harvest(nodes);
    for (let searches = 0; searches < SEARCHES && harvest.uses.length < nodes; searches++) {
      const finds = await surprises.search(
        Array.from(random.permutation(parts.length), (part) => parts[part]),
      );
      for (const i of random.permutation(finds.length))
        if (harvest.uses.length < nodes) harvest.add(finds[i]);
    }
    const { indptr, indices } = harvest.children.finish();
    return { indptr, indices: indices.map(endOf) };
  }

  let state: State = { levels: [independentLevel(rates)], codes: [], penalty: PENALTY, passes: 0 };
  for (let before = Number.POSITIVE_INFINITY; ; ) {
    const parts = await stopwatch.time("discover", () => thin(state));
    const left = parts.reduce((ones, part) => ones + countItems(part), 0);
    if (before - left < MIN_PROGRESS * countItems(rows)) break;
    before = left;
    const finds = await stopwatch.time("discover", () => seedsIn(parts));
    if (countRows(finds) + state.levels[0].units === 0) break;
    state = await trainer.train(addUnits(table, state, 0, finds, SEED), PASSES);
    state = await stopwatch.time("tidy", async () => tidy(table, state, { cosine: TWIN_COSINE }));
  }
  return { units: state.levels[0].units, codes: state.codes[0] ?? noCodes(samples) };
}

/** Gives the description these units, with no edges yet. Its samples stay as they were. */
export async function adoptCodes(description: Description, units: number, codes: Lists): Promise<void> {
  await description.addUnits(listsFrom(Array.from({ length: units }, () => [])));
  description.codes.draft("rows").append(codes);
  await description.codes.commit("rows", units);
}
