/*
 * First codes for a crowded layer. There a unit's children are often cancelled, and it pays only once the units that
 * cancel them are on too, so single switches get stuck. Gibbs sweeps under a softer cost don't.
 */

import type { Context } from "../../engine/task.js";
import { countRows, emptyRows, type Lists, rowLength } from "../../matrix/lists.js";
import { transposeWeighted } from "../../matrix/weighted.js";
import { Gibbs, type NoisyNodes } from "../gibbs.js";
import { logit } from "../logistic/levels.js";
import { CLASSES, DRIVEN, endOf, IDLE, isNegative } from "./cells.js";
import type { CodeModel } from "./threshold.js";

/** The log-odds that one parent adds to a node. */
const SLOPE = 8;
/** The temperature of each sweep. */
const HEATS = [...new Array<number>(10).fill(1), 0.5, 0];
/** A layer is crowded with this many active parents to a node. Sweeps visit most edges, so they also need this share of them active. */
const CROWDED = { parents: 0.6, share: 0.01 };
/** No cell costs more than this floor allows, and a unit of rate 0 is as good as barred. */
const LEAST_CHANCE = 1e-30;

export function isCrowded({ nodes, children, rates, weights, thresholds }: CodeModel): boolean {
  const active = rates.reduce((sum, rate, unit) => sum + rate * rowLength(children, unit), 0);
  const fits = !(weights && thresholds);
  return fits && active > Math.max(CROWDED.parents * nodes, CROWDED.share * children.indices.length);
}

/** The nodes and the units, with each edge's sign for its weight, and a logistic step for each threshold. */
function soften({ nodes, children, rates, noise, thresholds }: CodeModel): NoisyNodes[] {
  const { indptr, indices } = children;
  const weights = Float32Array.from(indices, (edge) => (isNegative(edge) ? -SLOPE : SLOPE));
  const perNode = (of: (node: number) => number): Float32Array =>
    new Float32Array(nodes).map((_, node) => of(node));
  const floors = rates.map(() => LEAST_CHANCE);
  return [
    {
      parents: transposeWeighted({ indptr, indices: indices.map(endOf), weights }, nodes),
      biases: perNode((node) => -SLOPE * ((thresholds?.[node] ?? 0) + 0.5)),
      strays: perNode((node) => Math.max(LEAST_CHANCE, noise[CLASSES * node + IDLE])),
      losses: perNode((node) => Math.max(LEAST_CHANCE, noise[CLASSES * node + DRIVEN])),
    },
    {
      parents: { ...emptyRows(rates.length), weights: new Float32Array(0) },
      biases: rates.map((rate) => logit(Math.min(Math.max(rate, LEAST_CHANCE), 0.5))),
      strays: floors,
      losses: floors,
    },
  ];
}

/** From rows of ones to their first codes. */
export function annealer(context: Context, model: CodeModel): (ones: Lists) => Lists {
  const gibbs = new Gibbs(context, soften(model), HEATS, true);
  return (ones) => gibbs.draw([ones, emptyRows(countRows(ones))], () => 0)[0];
}
