/* From one node to a unit that pays. The search is in assembly/linear-pursuit.ts. */

import { STRUCTS } from "../../engine/kernels/structs.js";
import type { Context } from "../../engine/task.js";
import { pays } from "./cost.js";
import type { Unit } from "./model.js";
import type { Residual } from "./residual.js";

/** @param dense whether a unit keeps every node */
export function pursuer(
  { arena, kernels }: Context,
  residual: Residual,
  dense: boolean,
): (anchor: number, attempt: number) => Unit | undefined {
  const { noise, rowSum } = residual;
  const [nodes, oldNodes] = [0, 1].map(() => arena.zeros(Int32Array, rowSum.length));
  const [weights, oldWeights, oldScores] = [0, 1, 2].map(() => arena.zeros(Float32Array, rowSum.length + 4));
  const rows = arena.zeros(Int32Array, residual.rows);
  const pursuit = arena.struct("Pursuit", {
    residual: residual.struct,
    dense: Number(dense),
    size: 0,
    nodes,
    weights,
    oldScores,
    oldWeights,
    oldNodes,
    rows,
    votes: arena.zeros(Float32Array, residual.rows),
    tally: arena.zeros(Float32Array, 4),
  });
  return (anchor, attempt) => {
    const uses = rows.slice(0, kernels.pursue(pursuit, anchor, attempt));
    const size = pursuit[STRUCTS.Pursuit.size.at];
    const unit = { children: nodes.slice(0, size), weights: weights.slice(0, size), uses };
    const { rows: count } = residual;
    return pays(unit, noise, count) && pays(unit, noise, count, residual.loudness(unit)) ? unit : undefined;
  };
}
