/* New units. Each starts as the ones of a random sample, and the passes that follow make something of it or not. */

import { countRows, emptyRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { concatWeighted } from "../../matrix/weighted.js";
import { independentLevel, type Level, logit } from "../../net/logistic/levels.js";
import type { Random } from "../../random.js";
import { GROWTH } from "./settings.js";
import type { State, Table } from "./state.js";

/**
 * Part of a sample: either the ones that no unit of its code accounts for, which may be a missing unit, or those
 * that one of them does, which may be half of a unit that should be two.
 */
function partOf(level: Level, ones: Int32Array, code: Int32Array, random: Random): Int32Array {
  const splitting = code.length > 0 && random.below(2) === 0;
  const accounted = new Set<number>();
  for (const unit of splitting ? [code[random.below(code.length)]] : code) {
    for (let edge = level.indptr[unit]; edge < level.indptr[unit + 1]; edge++) {
      if (level.weights[edge] >= GROWTH.strong) accounted.add(level.indices[edge]);
    }
  }
  return ones.filter((node) => accounted.has(node) === splitting);
}

function seedsFor(level: Level, rows: Lists, codes: Lists, count: number, random: Random): Int32Array[] {
  const seeds: Int32Array[] = [];
  for (const row of random.permutation(countRows(rows)).subarray(0, GROWTH.tries * count)) {
    if (seeds.length === count) break;
    const part = partOf(level, rowOf(rows, row), rowOf(codes, row), random);
    if (part.length < 2) continue;
    seeds.push(
      random
        .subset(Math.min(GROWTH.seed.children, part.length), part.length)
        .map((i) => part[i])
        .sort(),
    );
  }
  return seeds;
}

/** Adds units with these children to a level. Adding them to the last one, which has none, makes the net deeper. */
export function addUnits(
  table: Table,
  state: State,
  index: number,
  children: Lists,
  start: { weight: number; rate: number },
): State {
  const added = countRows(children);
  if (added === 0) return state;
  const level = state.levels[index];
  const above = state.levels[index + 1] ?? independentLevel([]);
  const edges = concatWeighted([
    level,
    { ...children, weights: new Float32Array(children.indices.length).fill(start.weight) },
  ]);
  const units = level.units + added;
  const thresholds = new Float32Array(units).fill(-logit(start.rate));
  thresholds.set(above.thresholds);
  return {
    ...state,
    levels: state.levels.toSpliced(
      index,
      2,
      { ...level, ...edges, units },
      { ...above, nodes: units, thresholds },
    ),
    codes: index < state.codes.length ? state.codes : [...state.codes, emptyRows(countRows(table.rows))],
  };
}

/** Adds up to `count` units to a level, each from a sample. */
export function grow(table: Table, state: State, index: number, count: number, random: Random): State {
  const rows = state.codes[index - 1] ?? table.rows;
  const seeds = seedsFor(
    state.levels[index],
    rows,
    state.codes[index] ?? emptyRows(countRows(rows)),
    count,
    random,
  );
  const rate = Math.min(GROWTH.maxRate, GROWTH.seed.active / seeds.length);
  return addUnits(table, state, index, listsFrom(seeds), { weight: GROWTH.seed.weight, rate });
}

/** Adds as many units to layer 0 as it has. */
export function replenish(table: Table, state: State, random: Random): State {
  const [{ units }] = state.levels;
  return grow(table, state, 0, Math.max(GROWTH.fewUnits, units), random);
}
