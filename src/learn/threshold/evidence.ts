/* What a layer leaves of its samples. It is tested on the distinct rows that were read last, after the units were found. */

import type { Job } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import { dependenceOf } from "../../fit/dependence.js";
import { MAX_STEPS } from "../../fit/spread.js";
import {
  countItems,
  countRows,
  evenPicks,
  type Lists,
  ListsBuilder,
  rowLength,
  rowOf,
  transpose,
} from "../../matrix/lists.js";
import { descending } from "../../matrix/order.js";
import { selectRows, type WeightedLists } from "../../matrix/weighted.js";
import {
  CLASSES,
  classAt,
  classOf,
  DRIVEN,
  endOf,
  IDLE,
  isNegative,
  nodeOf,
} from "../../net/encode/cells.js";
import { hashOf } from "../../random.js";
import { poissonTail } from "../../stats/poisson.js";
import { median } from "../../stats/quantile.js";
import { explainedShare, missShare, onesPerUse } from "./cost.js";
import { cellsIn, missesIn, onesAt, unexplainedAt, type View } from "./description.js";
import { VERDICT } from "./settings.js";

export interface Evidence {
  /** The share of the columns' dependence that is still there given the codes. It is 0 if that may be chance. */
  readonly dependence: number;
  /** The same node by node: in the mean node, the share of its ones that are unexplained and yet fire with others'. */
  readonly orphaned: number;
  /** The share of the units that a single distinct row shows. Without that row, the net would lack them. */
  readonly single: number;
  /** For each unit, the distinct rows that need such a unit, or one that the net lacks even now. */
  readonly unseen: number;
  /** Whether some rows have far more unexplained ones than others. */
  readonly unevenRows: boolean;
  /** Whether nearly every row is there more than once, so that more of them would show nothing new. */
  readonly onlyRepeats: boolean;
}

/** A row is its code and its misses, so equal rows have equal hashes wherever they were encoded alike. */
function hashRows({ codes, misses, samples }: View): Float64Array {
  const hashAt = ({ indptr, indices }: Lists, row: number): number =>
    hashOf(indices, indptr[row], indptr[row + 1]);
  return new Float64Array(samples).map((_, row) => hashAt(codes, row) - 3 * hashAt(misses, row));
}

/** The rows that no later one repeats, from the last back, and how many of all are there just once. */
function distinctRows(hashes: Float64Array): { rows: number[]; once: number } {
  const sorted = hashes.toSorted();
  const once = sorted.filter((hash, i) => hash !== sorted[i - 1] && hash !== sorted[i + 1]).length;
  const last = new Map<number, number>();
  for (let row = hashes.length - 1; row >= 0 && last.size < 8 * VERDICT.tested.rows; row--)
    if (!last.has(hashes[row])) last.set(hashes[row], row);
  return { rows: [...last.values()], once };
}

function unexplainedIn({ misses }: View, rows: readonly number[]): Lists {
  const ones = new ListsBuilder();
  for (const row of rows) {
    for (let i = misses.indptr[row]; i < misses.indptr[row + 1]; i++)
      if (classOf(misses.indices[i]) !== DRIVEN) ones.push(nodeOf(misses.indices[i]));
    ones.endRow();
  }
  return ones.finish();
}

/** The share of the rows that have half of what a usual unit turns on unexplained, beyond what noise gives. */
function shareLacking(view: View, unexplained: Lists): number {
  const lengths = new Int32Array(countRows(unexplained)).map((_, row) => rowLength(unexplained, row));
  const noise = median(lengths) + 0.1;
  const half = onesPerUse(view) / 2;
  const isBurst = (ones: number): boolean =>
    ones >= noise + half && poissonTail(ones, noise) < VERDICT.falseAlarm / lengths.length;
  return lengths.filter(isBurst).length / lengths.length;
}

function shareOrphaned(view: View, unexplained: Lists): number {
  const rows = countRows(unexplained);
  const byNode = transpose(unexplained, view.nodes);
  const probes = evenPicks(
    new Int32Array(view.nodes).map((_, node) => node).filter((node) => onesAt(view, node) > 0),
    VERDICT.tested.nodes,
  );
  const counts = new Int32Array(view.nodes);
  let sum = 0;
  for (const node of probes) {
    const own = evenPicks(rowOf(byNode, node), VERDICT.tested.rows / 4);
    const met: number[] = [];
    for (const row of own) {
      for (let i = unexplained.indptr[row]; i < unexplained.indptr[row + 1]; i++)
        if (counts[unexplained.indices[i]]++ === 0) met.push(unexplained.indices[i]);
    }
    // A node that is unexplained in just the same rows is the same column again.
    const isPartner = (other: number): boolean =>
      counts[other] > 1 &&
      (counts[other] < own.length || rowLength(byNode, other) !== rowLength(byNode, node)) &&
      view.nodes * poissonTail(counts[other], (own.length * rowLength(byNode, other)) / rows) <
        VERDICT.falseAlarm;
    if (met.some(isPartner)) sum += unexplainedAt(view, node) / onesAt(view, node);
    for (const other of met) counts[other] = 0;
  }
  return sum / Math.max(1, probes.length);
}

/** The rows' ones, and each bit less its chance under the row's code. The chance at rest is left out, as a constant changes nothing. */
function residualsOf(view: View, rows: readonly number[]): { ones: Lists; residuals: WeightedLists } {
  const { nodes, codes, misses, children, thresholds } = view;
  const rates = new Float32Array(CLASSES * nodes).map((_, i) => {
    const [node, own] = [Math.floor(i / CLASSES), i % CLASSES];
    return missesIn(view, node, own) / Math.max(1, cellsIn(view, node, own));
  });
  const [sums, reached, missed] = [
    new Int32Array(nodes),
    new Uint8Array(nodes),
    new Int8Array(nodes).fill(-1),
  ];
  const [ones, touched] = [new ListsBuilder(), new ListsBuilder()];
  const values: number[] = [];
  const met: number[] = [];
  const addCode = (row: number, direction: number): void => {
    for (const unit of rowOf(codes, row)) {
      for (let i = children.indptr[unit], end = children.indptr[unit + 1]; i < end; i++) {
        const edge = children.indices[i];
        sums[endOf(edge)] += isNegative(edge) ? -direction : direction;
        if (direction < 0 || isNegative(edge) || reached[endOf(edge)]) continue;
        reached[endOf(edge)] = 1;
        met.push(endOf(edge));
      }
    }
  };
  // Comparing two rows takes a step for each 1 that they share.
  const seen = new Int32Array(nodes);
  for (let next = 0, steps = 0; next < rows.length && steps < MAX_STEPS; next++) {
    const row = rows[next];
    addCode(row, 1);
    for (const miss of rowOf(misses, row)) {
      missed[nodeOf(miss)] = classOf(miss);
      if (!reached[nodeOf(miss)]) met.push(nodeOf(miss));
    }
    for (const node of met.splice(0)) {
      const isMiss = missed[node] >= 0;
      const own = isMiss ? missed[node] : classAt(sums[node], reached[node], thresholds[node]);
      const error = Number(isMiss) - rates[CLASSES * node + own];
      if (isMiss !== (own === DRIVEN)) {
        ones.push(node);
        steps += seen[node]++;
      }
      touched.push(node);
      values.push((own === DRIVEN ? -error : error) + rates[CLASSES * node + IDLE]);
      reached[node] = 0;
      missed[node] = -1;
    }
    addCode(row, -1);
    ones.endRow();
    touched.endRow();
  }
  return { ones: ones.finish(), residuals: { ...touched.finish(), weights: Float32Array.from(values) } };
}

function leftoversOf(view: View, rows: readonly number[]): Pick<Evidence, "dependence" | "unevenRows"> {
  const { ones, residuals } = residualsOf(view, rows);
  const count = countRows(ones);
  const valuesIn = (row: number): Float32Array =>
    residuals.weights.subarray(residuals.indptr[row], residuals.indptr[row + 1]);
  const sums = Array.from({ length: count }, (_, row) =>
    valuesIn(row).reduce((sum, value) => sum + value, 0),
  );
  const squares = sums.map((_, row) => valuesIn(row).reduce((sum, value) => sum + value ** 2, 0));
  const mean = sums.reduce((total, sum) => total + sum) / count;
  const unevenRows =
    sums.reduce((total, sum, row) => total + (sum - mean) ** 2 - VERDICT.uneven * squares[row], 0) > 0;
  const kept = descending(count, (row) => squares[row]).subarray(Math.floor(VERDICT.setAside * count));
  const left = dependenceOf(selectRows(residuals, kept), view.nodes);
  if (!left.real) return { dependence: 0, unevenRows };
  const all = dependenceOf(
    selectRows({ ...ones, weights: new Float32Array(countItems(ones)).fill(1) }, kept),
    view.nodes,
  );
  return { dependence: left.size / Math.max(left.size, all.size), unevenRows };
}

export const evidenceTask = defineTask(
  "threshold.evidence",
  ({ view, fair, isGlance }: { view: View; fair: number; isGlance: boolean }): Evidence => {
    const { uses, units } = view;
    const hashes = hashRows(view);
    const { rows, once } = distinctRows(hashes.subarray(0, fair));
    const affordable = Math.ceil((VERDICT.tested.misses * view.samples) / (countItems(view.misses) + 1));
    const unexplained = unexplainedIn(view, rows.slice(0, affordable));
    let singles = 0;
    for (let unit = view.heritage?.units ?? 0; unit < units; unit++)
      singles += Number(rowOf(uses, unit).every((row, _, own) => hashes[row] === hashes[own[0]]));
    // At a glance, lost ones are taken for noise, or for negative edges that more samples will show.
    const isClean = (isGlance ? 1 - explainedShare(view) : missShare(view)) < VERDICT.negligibleMisses;
    return {
      ...(isClean
        ? { dependence: 0, unevenRows: false }
        : leftoversOf(view, rows.slice(0, isGlance ? VERDICT.tested.inGlance : VERDICT.tested.rows))),
      orphaned: shareOrphaned(view, unexplained),
      single: singles / Math.max(1, units),
      unseen: units && (singles + shareLacking(view, unexplained) * Math.min(rows.length, 8 * units)) / units,
      onlyRepeats: once < VERDICT.fewNew * fair,
    };
  },
);

/** @param fair how many of the samples, from the first, are a fair draw */
export function evidenceOf(
  job: Job,
  view: View,
  fair: number = view.samples,
  isGlance = false,
): Promise<Evidence> {
  return job.run(evidenceTask, { view, fair, isGlance });
}
