/*
 * Step 3: drop the units that say nothing, and fold each repeat into its twin. Refitting alone does neither, since
 * a unit's codes are drawn to suit its edges, which then always seem to earn their place.
 */

import { countRows, type Lists, ListsBuilder, rowLength } from "../../matrix/lists.js";
import { descending } from "../../matrix/order.js";
import { selectColumns, selectRows, transposeWeighted } from "../../matrix/weighted.js";
import { type Level, logistic, logit } from "../../net/logistic/levels.js";
import { entropy } from "../../stats/entropy.js";
import { TRAINING } from "./settings.js";
import { ratesIn, type State, type Table } from "./state.js";

const DROPPED = -1;

interface Limits {
  /** The most units to leave in layer 0. */
  readonly most?: number;
  readonly cosine?: number;
}

/**
 * What a unit adds to the samples' log-likelihood, less what it takes to name its children. A weak unit shows only
 * in how they correlate: if it drives shares s and t of two children's variance, their pair gains s·t/2 nats a
 * sample. That overrates a strong unit, which can't gain more than it tells of each child.
 */
function worth(level: Level, unit: number, rate: number, nodeRates: Float64Array, samples: number): number {
  const { indptr, indices, weights, nodes } = level;
  let shares = 0;
  let pairs = 0;
  let told = 0;
  for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
    const own = nodeRates[indices[edge]];
    const logOdds = logit(own) - rate * weights[edge];
    const [off, on] = [logistic(logOdds), logistic(logOdds + weights[edge])];
    const share = Math.min(1, (rate * (1 - rate) * (on - off) ** 2) / (own * (1 - own)));
    pairs += shares * share;
    shares += share;
    told += entropy(off + rate * (on - off), 1) - rate * entropy(on, 1) - (1 - rate) * entropy(off, 1);
  }
  const degree = rowLength(level, unit);
  return degree === 0 ? 0 : samples * Math.min(pairs / 2, told) - degree * (Math.log(nodes / degree) + 1);
}

/** Per unit, the one that is to stand for it: itself, a twin that is worth more, or none. The `earlier` ones all stay. */
function heirsOf(
  level: Level,
  worths: Float64Array,
  { most = level.units, cosine = TRAINING.twinCosine }: Limits,
  earlier: number,
): Int32Array {
  const { units, indptr, indices, weights } = level;
  const parents = transposeWeighted(level, level.nodes);
  const heirs = new Int32Array(units).fill(DROPPED);
  const kept: { unit: number; norm: number }[] = [];
  const dots = new Float64Array(units);
  const rank = (unit: number): number => (unit < earlier ? Number.MAX_VALUE : worths[unit]);
  for (const unit of descending(units, rank).filter((own) => rank(own) > 0)) {
    dots.fill(0);
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      for (let i = parents.indptr[indices[edge]], end = parents.indptr[indices[edge] + 1]; i < end; i++) {
        dots[parents.indices[i]] += weights[edge] * parents.weights[i];
      }
    }
    const norm = Math.sqrt(dots[unit]);
    const twin =
      unit < earlier ? undefined : kept.find((other) => dots[other.unit] > cosine * norm * other.norm);
    if (twin !== undefined) heirs[unit] = twin.unit;
    else if (kept.length < most) {
      heirs[unit] = unit;
      kept.push({ unit, norm });
    }
  }
  return heirs;
}

function renumberCodes({ indptr, indices }: Lists, numbers: Int32Array, units: number): Lists {
  const codes = new ListsBuilder();
  const lastRow = new Int32Array(units).fill(-1);
  for (let row = 0; row < indptr.length - 1; row++) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++) {
      const unit = numbers[indices[i]];
      if (unit === DROPPED || lastRow[unit] === row) continue;
      lastRow[unit] = row;
      codes.push(unit);
    }
    codes.endRow();
  }
  return codes.finish();
}

function tidyLevel(table: Table, state: State, index: number, limits: Limits): State {
  const [level, above] = state.levels.slice(index);
  const rates = ratesIn(state.codes[index], level.units);
  const nodeRates = ratesIn(state.codes[index - 1] ?? table.rows, level.nodes);
  const worths = rates.map((rate, unit) => worth(level, unit, rate, nodeRates, countRows(table.rows)));
  const earlier = state.origins?.[index]?.units ?? 0;
  const heirs = heirsOf(level, worths, index === 0 ? limits : { cosine: limits.cosine }, earlier);
  const kept = heirs.filter((heir, unit) => heir === unit);
  const units = kept.length;
  if (units === level.units) return state;
  const numbers = heirs.map((heir) => kept.indexOf(heir));
  const codes = renumberCodes(state.codes[index], numbers, units);
  // A unit that takes over a twin's uses is that much more often on.
  const thresholds = Float32Array.from(
    ratesIn(codes, units),
    (rate, i) => above.thresholds[kept[i]] + logit(rates[kept[i]]) - logit(rate),
  );
  const levels = state.levels.toSpliced(
    index,
    2,
    { ...level, ...selectRows(level, kept), units },
    { ...above, ...selectColumns(above, kept, above.nodes), nodes: units, thresholds },
  );
  // Nothing stands on a level with no units.
  if (units === 0)
    return { ...state, levels: levels.slice(0, index + 1), codes: state.codes.slice(0, index) };
  return { ...state, levels, codes: state.codes.with(index, codes) };
}

export function tidy(table: Table, start: State, limits: Limits = {}): State {
  let state = start;
  for (let index = 0; index < state.codes.length; index++) state = tidyLevel(table, state, index, limits);
  return state;
}
