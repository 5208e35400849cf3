/*
 * Step 3: drop the units that say nothing, and fold each repeat into its twin. Refitting alone does neither, since
 * a unit's codes are drawn to suit its edges, which then always seem to earn their place.
 */

import { countRows, type Lists, ListsBuilder, rowLength } from "../../matrix/lists.js";
import { selectColumns, selectRows, transposeWeighted } from "../../matrix/weighted.js";
import { type Level, logistic, logit } from "../../net/logistic/levels.js";
import { ratesIn, type State, type Table } from "./state.js";

/** Units whose weights have a higher cosine are one unit twice. */
const TWIN_COSINE = 0.95;
const DROPPED = -1;

/**
 * What a unit adds to the samples' log-likelihood, less what it takes to name its children. It shows only in how
 * they correlate: if it drives shares s and t of two children's variance, their pair gains s·t/2 nats a sample.
 */
function worth(level: Level, unit: number, rate: number, nodeRates: Float64Array, samples: number): number {
  const { indptr, indices, weights, nodes } = level;
  let sum = 0;
  let pairs = 0;
  for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
    const own = nodeRates[indices[edge]];
    const off = logit(own) - rate * weights[edge];
    const swing = logistic(off + weights[edge]) - logistic(off);
    const share = Math.min(1, (rate * (1 - rate) * swing ** 2) / (own * (1 - own)));
    pairs += sum * share;
    sum += share;
  }
  const degree = rowLength(level, unit);
  return degree === 0 ? 0 : (samples * pairs) / 2 - degree * (Math.log(nodes / degree) + 1);
}

/** Per unit, the one that is to stand for it: itself, a commoner twin, or none. */
function heirsOf(
  level: Level,
  rates: Float64Array,
  nodeRates: Float64Array,
  samples: number,
  cosine: number,
): Int32Array {
  const { units, indptr, indices, weights } = level;
  const parents = transposeWeighted(level, level.nodes);
  const heirs = new Int32Array(units).fill(DROPPED);
  const norms = new Float64Array(units);
  const dots = new Float64Array(units);
  for (const unit of Int32Array.from(heirs.keys()).sort((a, b) => rates[b] - rates[a] || a - b)) {
    if (worth(level, unit, rates[unit], nodeRates, samples) <= 0) continue;
    dots.fill(0);
    for (let edge = indptr[unit]; edge < indptr[unit + 1]; edge++) {
      for (let i = parents.indptr[indices[edge]], end = parents.indptr[indices[edge] + 1]; i < end; i++) {
        dots[parents.indices[i]] += weights[edge] * parents.weights[i];
      }
    }
    norms[unit] = Math.sqrt(dots[unit]);
    const twin = heirs.findIndex(
      (heir, other) => heir === other && dots[other] > cosine * norms[unit] * norms[other],
    );
    heirs[unit] = twin < 0 ? unit : twin;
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

function tidyLevel(table: Table, state: State, index: number, cosine: number): State {
  const [level, above] = state.levels.slice(index);
  const rates = ratesIn(state.codes[index], level.units);
  const nodeRates = ratesIn(state.codes[index - 1] ?? table.rows, level.nodes);
  const heirs = heirsOf(level, rates, nodeRates, countRows(table.rows), cosine);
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

export function tidy(table: Table, start: State, cosine: number = TWIN_COSINE): State {
  let state = start;
  for (let index = 0; index < state.codes.length; index++) state = tidyLevel(table, state, index, cosine);
  return state;
}
