/*
 * A fresh start for one node, from a logistic regression on the units that it correlates with. Unlike a search by single
 * edges, that sees parents which only act together, and tells them from their siblings.
 */

import { rowLength, rowOf } from "../../matrix/lists.js";
import { descending } from "../../matrix/order.js";
import { edgeTo, endOf } from "../../net/encode/cells.js";
import type { NodeFit } from "./node.js";
import { REFIT } from "./settings.js";

/** The units that are most surely on with the node more often than chance would have it, by over a bar in nats. */
function companionsOf({ column, retired }: NodeFit, ones: Int32Array): (bar: number) => number[] {
  const { codes, uses, units, samples } = column.view;
  const hits = new Int32Array(units);
  for (const sample of ones) {
    for (let i = codes.indptr[sample], end = codes.indptr[sample + 1]; i < end; i++) hits[codes.indices[i]]++;
  }
  const surprises = Float64Array.from(hits, (count, unit) => {
    const expected = (rowLength(uses, unit) * ones.length) / samples;
    const isMore = count > Math.max(1, expected) && !retired[unit];
    return isMore ? count * Math.log(count / expected) - count + expected : 0;
  });
  const best = descending(units, (unit) => surprises[unit]).subarray(0, REFIT.regression.candidates);
  return (bar) => [...best.filter((unit) => surprises[unit] > bar)];
}

/** Takes a Newton step on the weight of one set of samples, under a faint prior, and returns the new weight. */
function step(odds: Float32Array, bits: Uint8Array, set: Int32Array, weight: number): number {
  let pull = -weight / 4;
  let stiffness = 1 / 4;
  for (let i = 0; i < set.length; i++) {
    const chance = 1 - 1 / (1 + odds[set[i]]);
    pull += bits[set[i]] - chance;
    stiffness += chance * (1 - chance);
  }
  const change = Math.max(-1, Math.min(1, pull / stiffness));
  const factor = Math.exp(change);
  for (let i = 0; i < set.length; i++) odds[set[i]] *= factor;
  return weight + change;
}

/**
 * The edges and the threshold that the regression points to, for a loaded node. Where its parents seldom meet, none shows
 * enough for that, so edges from all the units that are `recurring` with it are another start.
 */
export function regress(fit: NodeFit): { edges: number[]; threshold: number; recurring: number[] } {
  const { column } = fit;
  const ones = column.listTouched().filter((sample) => column.isOn(sample));
  const count = Math.min(REFIT.regression.samples, column.view.samples);
  const bits = new Uint8Array(count);
  for (const sample of ones) bits[sample] = 1;
  const companionsOver = companionsOf(fit, ones);
  const units = [...new Set([...companionsOver(Math.log(column.view.units)), ...column.edges.map(endOf)])];
  const sets = units.map((unit) => rowOf(column.view.uses, unit).filter((sample) => sample < count));
  const all = new Int32Array(count).map((_, sample) => sample);
  let bias = Math.log((ones.length + 1) / column.view.samples);
  const odds = new Float32Array(count).fill(Math.exp(bias));
  const weights = new Float64Array(units.length);
  for (let sweep = 0; sweep < REFIT.regression.sweeps; sweep++) {
    for (const [i, set] of sets.entries()) weights[i] = step(odds, bits, set, weights[i]);
    bias = step(odds, bits, all, bias);
  }
  const [largest = 1, second = 0] = weights.toSorted().reverse();
  const slope = Math.max(1, second > largest / 2 ? second : largest);
  return {
    edges: units.flatMap((unit, i) => (Math.abs(weights[i]) > slope / 2 ? edgeTo(unit, weights[i] < 0) : [])),
    threshold: Math.max(0, Math.floor(-bias / slope)),
    recurring: companionsOver(REFIT.recurring).map((unit) => edgeTo(unit, false)),
  };
}
