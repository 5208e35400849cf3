// Runs the printed steps on a few units of a known layer, with only those correlations that they ask for.
import { toSparse } from "../../matrix/batch.js";
import { countRows, type Lists, listsFrom, rowOf, unite } from "../../matrix/lists.js";
import { countBatches, type ReadBatch, type Samples } from "../../matrix/samples.js";
import type { Layer } from "../../net/net.js";
import type { Random } from "../../random.js";
import { keepEdges, positiveEdges, reverse, type WeightedLists } from "../edges.js";
import { backwardEncoder } from "../encoders.js";
import type { Links } from "../hypergraph.js";
import { type LayerPlan, settingsOf } from "../plan.js";
import { stepsFor } from "../recover-hypergraph.js";
import { LARGE } from "../recover-large-weights.js";
import { type Steps, sizesOf, unitFinder } from "../recovery.js";
import { has, intersect, type Sorted } from "../sets.js";

/** With this many units tried, a layer on which the method loses a tenth passes less than once in 25. */
const UNITS_TRIED = 96;
/** This many lost units settle the verdict, and they are the slowest to try. */
const ENOUGH_LOST = 10;
/** By Property 4, one edge in ten reveals its unit. */
const EDGES_PER_UNIT = 30;

/** The edges that recovery is meant to find: positive ones, or in a linear layer all or the large ones. */
function revealedEdges(layer: Layer, { activation, weights }: LayerPlan): Layer {
  if (activation === "threshold") return positiveEdges(layer);
  const kept = weights === "real" ? keepEdges(layer, (weight) => Math.abs(weight) >= LARGE) : layer;
  return { ...kept, weights: kept.weights.map(Math.sign) };
}

/** The share of the units tried that are recovered from `rows`, the first samples of the layer's nodes. */
export function tryRecovery(
  layer: Layer,
  plan: LayerPlan,
  order: 2 | 3,
  rows: WeightedLists,
  random: Random,
): number {
  const { cut, recovery } = settingsOf(plan, order);
  const minSum = cut * plan.density * countRows(rows);
  const columns = reverse(rows, layer.nodes);
  const correlate = correlator(rows, columns, minSum);
  const printed = stepsFor(order);
  const steps: Steps = {
    candidates: printed.candidates,
    // It looks at the candidates alone, so their columns are all that it needs.
    refine(_, candidates, minSize): Int32Array {
      const few = selectRows(columns, candidates);
      const links = correlator(reverse(few, countRows(rows)), few, minSum);
      return printed.refine(links, Int32Array.from(candidates.keys()), minSize).map((i) => candidates[i]);
    },
  };
  const revealed = revealedEdges(layer, plan);
  const allowed = plan.activation === "linear" ? layer : revealed;

  const isRecovered = (unit: number): boolean => {
    const links = remembering(correlate);
    const findUnit = unitFinder(steps, links, sizesOf(recovery));
    const children = rowOf(revealed, unit);
    let found: Sorted = [];
    for (let i = 0; i < EDGES_PER_UNIT && children.length >= order; i++) {
      const edge = random.subset(order, children.length).map((place) => children[place]);
      if (!has(order === 2 ? links(edge[0]) : links(edge[0], edge[1]), edge[order - 1])) continue;
      found = unite([found, findUnit(edge) ?? []]);
      if (intersect(found, rowOf(allowed, unit)).length < found.length) return false;
      if (intersect(found, children).length === children.length) return true;
    }
    return false;
  };

  let [tried, lost] = [0, 0];
  for (const unit of random.permutation(layer.units).subarray(0, UNITS_TRIED)) {
    tried++;
    if (!isRecovered(unit) && ++lost === ENOUGH_LOST) break;
  }
  return 1 - lost / tried;
}

function selectRows(lists: WeightedLists, rows: Int32Array): WeightedLists {
  const selected = listsFrom(Array.from(rows, (row) => rowOf(lists, row)));
  const weights = new Float32Array(selected.indices.length);
  for (const [i, row] of rows.entries()) {
    weights.set(lists.weights.subarray(lists.indptr[row], lists.indptr[row + 1]), selected.indptr[i]);
  }
  return { ...selected, weights };
}

/** The links of the correlation graph, each summed from the samples when it is asked for. */
function correlator(rows: WeightedLists, columns: WeightedLists, minSum: number): Links {
  const nodes = countRows(columns);
  const sums = new Float64Array(nodes);
  const factors = new Float32Array(countRows(rows));
  const forEachSample = (node: number, visit: (sample: number, value: number) => void): void => {
    for (let i = columns.indptr[node]; i < columns.indptr[node + 1]; i++)
      visit(columns.indices[i], columns.weights[i]);
  };
  return (u, v) => {
    forEachSample(u, (sample, value) => {
      factors[sample] = value;
    });
    forEachSample(v ?? u, (sample, value) => {
      const factor = factors[sample] * value;
      if (factor === 0) return;
      for (let i = rows.indptr[sample], end = rows.indptr[sample + 1]; i < end; i++) {
        sums[rows.indices[i]] += factor * rows.weights[i];
      }
    });
    for (const sample of rowOf(columns, u)) factors[sample] = 0;
    const linked: number[] = [];
    for (let s = 0; s < nodes; s++) if (Math.abs(sums[s]) >= minSum && s !== u && s !== v) linked.push(s);
    sums.fill(0);
    return linked;
  };
}

function remembering(links: Links): Links {
  const known = new Map<string, Sorted>();
  return (u, v) => {
    const linked = known.get(`${u} ${v}`) ?? links(u, v);
    known.set(`${u} ${v}`, linked);
    return linked;
  };
}

/** The share of the samples whose true `codes` the encoder finds, given the edges that recovery should find. */
export function tryEncoder(
  layer: Layer,
  plan: LayerPlan,
  samples: Samples,
  read: ReadBatch,
  codes: Lists,
): number {
  const encode = backwardEncoder(revealedEdges(layer, plan), settingsOf(plan, 3).threshold);
  let [sample, exact] = [0, 0];
  for (let index = 0; index < countBatches(samples); index++) {
    const found = encode(toSparse(read(index)));
    for (let row = 0; row < found.rows; row++, sample++) {
      if (rowOf(found, row).join() === rowOf(codes, sample).join()) exact++;
    }
  }
  return exact / samples.rows;
}
