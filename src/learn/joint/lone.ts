/*
 * No pair shows a unit with one positive child. That child has ones that nothing explains, or has borrowed the unit's
 * siblings as parents, and is then off in most of their samples.
 */

import { defineTask } from "../../engine/task.js";
import { countItems, countRows, type Lists, rowLength, rowOf } from "../../matrix/lists.js";
import { median } from "../../stats/quantile.js";
import { SETTINGS } from "./settings.js";
import { mayBeLone } from "./sizes.js";
import { countNodes, edgePrice, edgesOf, type Level, type Newborn, type Stack } from "./stack.js";
import type { Candidate } from "./trial.js";

interface LoneInput {
  readonly level: Level;
  /** Per node and per unit above, its samples. */
  readonly ones: Lists;
  readonly uses: Lists;
  readonly samples: number;
}

/** Whether a unit with these samples is about as common as those with all the `uses`. A rarer one with one child only patches another. */
export function isCommon({ length }: Int32Array, uses: Lists): boolean {
  return length * countRows(uses) > SETTINGS.loneUses * countItems(uses);
}

/** Per edge, the share of its unit's samples in which its node is on. */
function hitRates({ level: { parents }, ones, uses, samples }: LoneInput): Float32Array {
  const rates = new Float32Array(parents.indices.length);
  const isOn = new Uint8Array(samples);
  for (let node = 0; node < countRows(ones); node++) {
    const own = rowOf(ones, node);
    for (let i = 0; i < own.length; i++) isOn[own[i]] = 1;
    for (let edge = parents.indptr[node]; edge < parents.indptr[node + 1]; edge++) {
      const used = rowOf(uses, parents.indices[edge]);
      let hits = 0;
      for (let i = 0; i < used.length; i++) hits += isOn[used[i]];
      rates[edge] = hits / Math.max(1, used.length);
    }
    isOn.fill(0);
  }
  return rates;
}

export const loneTask = defineTask("joint.lone", (input: LoneInput): Newborn[] => {
  const { level, ones, uses, samples } = input;
  const { parents, biases } = level;
  const rates = hitRates(input);
  const least = SETTINGS.borrowed * median(rates.filter((_, edge) => parents.weights[edge] > 0));
  const isDriven = new Uint8Array(samples);
  const units = Array.from(biases, (bias, node) => {
    const from: number[] = [];
    for (const [i, { end, weight }] of edgesOf(parents, node).entries()) {
      if (weight > Math.max(0, -bias) && rates[parents.indptr[node] + i] < least) from.push(end);
      else if (weight > 0) for (const sample of rowOf(uses, end)) isDriven[sample] = 1;
    }
    const own = rowOf(ones, node).filter((sample) => !isDriven[sample]);
    isDriven.fill(0);
    const weight = Math.max(SETTINGS.warm, -2 * bias);
    return { children: [{ end: node, weight, worth: 0 }], uses: own, from };
  });
  const counts = Float32Array.from(units, (unit) => unit.uses.length);
  const [count, share] = [counts, counts.map((own, node) => own / (rowLength(ones, node) + 1))].map((own) =>
    median(own),
  );
  return units.filter(
    ({ uses: own }, node) =>
      counts[node] > SETTINGS.loneTimes * Math.max(count, share * rowLength(ones, node)) &&
      isCommon(own, uses),
  );
});

/** A unit of its own for each such node of a level that is in none of the `seeds`. */
export async function loneUnits(
  stack: Stack,
  index: number,
  seeds: readonly Newborn[],
): Promise<Candidate[]> {
  // Only a layer above can pay for such a unit.
  if (index + 2 === stack.levels.length || !mayBeLone(stack.levels[index], stack.widths[index])) return [];
  const [ones, uses, above] = [0, 1, 2].map((up) => stack.bits(index + up).columns);
  const taken = new Set(seeds.flatMap(({ children }) => children.map(({ end }) => end)));
  const found = await stack.job.run(loneTask, {
    level: stack.share(index),
    ones,
    uses,
    samples: stack.samples,
  });
  // Each of its parents gives it about their usual number of uses.
  const price = edgePrice(countNodes(stack.levels[index + 1]));
  const perUse = (SETTINGS.loneTimes * price * countRows(above)) / countItems(above);
  return found
    .filter(({ children: [{ end }] }) => !taken.has(end))
    .map((unit) => ({ born: [unit], cost: price + perUse * unit.uses.length }));
}

/** A node's strays stood for the unit of its own that it lacked, and would keep that unit from being drawn. */
export function quietStrays(stack: Stack, index: number, born: readonly Newborn[]): void {
  const strays = stack.levels[index].strays.slice();
  for (const [{ end }, sibling] of born.map(({ children }) => children))
    if (!sibling) strays[end] = Math.min(strays[end], SETTINGS.floor);
  stack.levels[index] = { ...stack.levels[index], strays };
}
