/* Step 2: with the edges fixed, give each sample its cheapest code. */

import type { Job } from "../../engine/job.js";
import { type Context, defineTask, type Range } from "../../engine/task.js";
import {
  countItems,
  countRows,
  fetchRows,
  joinRows,
  type Lists,
  ListsBuilder,
  rowLength,
  rowOf,
} from "../../matrix/lists.js";
import {
  CANCELLED,
  CLASSES,
  classOf,
  countPositive,
  DRIVEN,
  endOf,
  MISS_ROWS,
  nodeOf,
} from "../../net/encode/cells.js";
import { type CodeModel, ThresholdEncoder } from "../../net/encode/threshold.js";
import { layerTotals, nodeErrorRate, pricesOf } from "./cost.js";
import {
  cellsIn,
  type Description,
  hasRaisedNodes,
  missesIn,
  nodesWhere,
  type Tallies,
  type View,
} from "./description.js";
import { openness } from "./refit.js";
import { ROUNDS } from "./settings.js";

/** Bounds the lists that one task returns. */
const MISSES_PER_TASK = 2 ** 21;

export interface Encoded {
  readonly codes: Lists;
  readonly misses: Lists;
  readonly tallies: Tallies;
}

interface EncodeInput extends Range {
  readonly key: string;
  readonly view: View;
  readonly model: CodeModel;
  readonly open: Uint8Array;
  readonly anyRetired: boolean;
  /** Per unit its positive children, in a sparse layer. */
  readonly sizes: Int32Array | undefined;
}

/** How the units differ from what the codes say of them. */
export interface UnitChanges {
  /** The expected uses of the units that were added since the last encoding. */
  readonly newUses?: readonly number[];
  /** Units that no sample may use any more. */
  readonly retired?: readonly number[];
}

/** The encoder's rates, as the description has them now. They last until the next call. */
export function codeModel(job: Job, view: View, { newUses = [], retired = [] }: UnitChanges = {}): CodeModel {
  const { nodes, units, samples, children, parents, uses, heritage } = view;
  const { errorRates } = pricesOf(view);
  const rates = job.shared("rates", Float32Array, units);
  const noise = job.shared("noise", Float32Array, CLASSES * nodes);
  const known = countRows(uses);
  for (let unit = 0; unit < units; unit++) {
    rates[unit] = (unit < known ? rowLength(uses, unit) : newUses[unit - known]) / (samples + 1);
  }
  for (let unit = 0; heritage && unit < heritage.units; unit++) rates[unit] ||= heritage.rates[unit];
  for (const unit of retired) rates[unit] = 0;
  for (let node = 0; node < nodes; node++) {
    for (let cellClass = 0; cellClass < CLASSES; cellClass++) {
      noise[CLASSES * node + cellClass] = nodeErrorRate(
        missesIn(view, node, cellClass),
        cellsIn(view, node, cellClass),
        errorRates[cellClass],
      );
    }
  }
  if (heritage && samples === 0) noise.set(heritage.noise);
  // Single switches find enough codes to learn from, and a search beyond them would take ten times as long.
  const raised = hasRaisedNodes(view) && { thresholds: view.thresholds, patience: 0 };
  return { nodes, children, parents, rates, noise, ...raised };
}

/** What the encoder's repairs have changed since this was last asked. */
export function takeTallies(encoder: ThresholdEncoder, { nodes }: { nodes: number }): Tallies {
  const tallies = new ListsBuilder();
  for (let node = 0; node < nodes; node++) {
    for (let cellClass = CANCELLED; cellClass <= DRIVEN; cellClass++) {
      const change = encoder.takeTally(node, cellClass);
      if (change === 0) continue;
      tallies.push(CLASSES * node + cellClass);
      tallies.push(change);
    }
  }
  return tallies.finish().indices;
}

/** Whether half of the positive children of some unit in a sample's code are driven zeros. `marks` is scratch. */
function hasWeakUnit(
  { codes, misses, children }: View,
  sizes: Int32Array,
  sample: number,
  marks: Int32Array,
): boolean {
  const { indptr, indices } = children;
  const zeros = rowLength(misses, sample);
  const units = rowOf(codes, sample).filter((unit) => sizes[unit] <= 2 * zeros);
  if (units.length === 0) return false;
  fetchRows(indptr, indices, units);
  for (let i = misses.indptr[sample]; i < misses.indptr[sample + 1]; i++)
    marks[nodeOf(misses.indices[i])] = sample + 1;
  for (let k = 0; k < units.length; k++) {
    let off = 0;
    for (let i = indptr[units[k]], end = indptr[units[k] + 1]; i < end; i++)
      off += Number(marks[endOf(indices[i])] === sample + 1) & ~indices[i];
    if (sizes[units[k]] <= 2 * off) return true;
  }
  return false;
}

/**
 * A sample's code must change if it uses a retired unit, and can improve only if it has a miss at an `open` node. In a
 * sparse layer, zeros alone can only turn a unit off, and only if they are half of its children.
 */
function needsRepair(
  { view, model, open, anyRetired, sizes }: EncodeInput,
  sample: number,
  marks: Int32Array,
): boolean {
  const { codes, misses } = view;
  for (let i = codes.indptr[sample]; anyRetired && i < codes.indptr[sample + 1]; i++)
    if (model.rates[codes.indices[i]] === 0) return true;
  let isOpen = false;
  for (let i = misses.indptr[sample]; i < misses.indptr[sample + 1]; i++) {
    if (open[nodeOf(misses.indices[i])] === 0) continue;
    if (sizes === undefined || classOf(misses.indices[i]) !== DRIVEN) return true;
    isOpen = true;
  }
  return isOpen && sizes !== undefined && hasWeakUnit(view, sizes, sample, marks);
}

export const encodeTask = defineTask("threshold.encode", (input: EncodeInput, context: Context): Encoded => {
  const { key, view, model, start, end } = input;
  const { encoder, marks } = context.keep(key, () => ({
    encoder: new ThresholdEncoder(context, model),
    marks: new Int32Array(view.nodes),
  }));
  const codes = new ListsBuilder();
  const misses = new ListsBuilder();
  for (let sample = start; sample < end; sample++) {
    if (needsRepair(input, sample, marks)) {
      encoder.load(view.codes, view.misses, sample);
      encoder.repair();
      codes.addSlice(encoder.code, 0, encoder.codeLength);
      misses.addSlice(encoder.misses, 0, encoder.missCount);
    } else {
      codes.copyRow(view.codes, sample);
      misses.copyRow(view.misses, sample);
    }
  }
  return { codes: codes.finish(), misses: misses.finish(), tallies: takeTallies(encoder, view) };
});

/** Per node, the most misses that it has in the samples of any one unit from `first` on, or a bound if they are many. */
function reachOf({ nodes, units, samples, uses, misses }: View, first: number): Int32Array {
  const [reach, counts] = [new Int32Array(nodes), new Int32Array(nodes)];
  if (countItems(uses) - uses.indptr[first] > samples) return reach.fill(samples);
  for (let unit = first; unit < units; unit++) {
    const met = joinRows(misses, rowOf(uses, unit), (length) => new Int32Array(length));
    for (let i = 0; i < met.length; i++)
      reach[nodeOf(met[i])] = Math.max(reach[nodeOf(met[i])], ++counts[nodeOf(met[i])]);
    for (let i = 0; i < met.length; i++) counts[nodeOf(met[i])] = 0;
  }
  return reach;
}

/** Repairs the samples that have a miss at a node whose edges have changed. */
export async function encode(description: Description, changes: UnitChanges = {}): Promise<void> {
  const { job, view, revisions } = description;
  const missCount = countItems(view.misses);
  const open = job.shared("open", Uint8Array, view.nodes);
  const anyOpen = missCount > 0 && revisions.markChanged("edges", "encode", open);
  const anyRetired = (changes.retired?.length ?? 0) > 0;
  revisions.markDone("encode");
  if (!anyRetired && !changes.newUses?.length && !anyOpen) return;
  const isSparse = layerTotals(view).cells[DRIVEN] + missCount < ROUNDS.sparse * view.samples * view.nodes;
  const sizes =
    isSparse && !hasRaisedNodes(view) ? job.share("sizes", countPositive(view.children)) : undefined;
  const shared = { key: job.key(), view, model: codeModel(job, view, changes), open, anyRetired, sizes };
  const max = Math.ceil((view.samples * MISSES_PER_TASK) / (missCount + 1));
  const inputs = job.split(view.samples, { max }).map((range) => ({ ...shared, ...range }));
  const before = view.cells.slice();
  const codes = description.codes.draft("rows");
  const misses = description.misses.draft("rows");
  for await (const part of job.stream(encodeTask, inputs, "encode")) {
    codes.append(part.codes);
    misses.append(part.misses);
    description.addTallies(part.tallies);
  }
  await description.codes.commit("rows", view.units);
  await description.misses.commit("rows", MISS_ROWS * view.nodes);
  // An edge can become needless only where cells have left a class, and can come to pay only at an open node.
  const [isOpen, isNew] = [openness(description), Boolean(changes.newUses?.length)];
  const reach = reachOf(description.view, view.units - (changes.newUses?.length ?? 0));
  const isStale = (node: number): boolean => {
    const cancelled = view.cells[CLASSES * node + CANCELLED] - before[CLASSES * node + CANCELLED];
    const driven = view.cells[CLASSES * node + DRIVEN] - before[CLASSES * node + DRIVEN];
    if (cancelled < 0 || driven < 0) return true;
    return cancelled + driven > 0
      ? isOpen(node)
      : (reach[node] > 0 || (isNew && description.thin[node] > 0)) && isOpen(node, reach[node]);
  };
  revisions.touch("cells", nodesWhere(view, isStale));
}
