/*
 * A unit that is on within another, and cancels some of it, may be the difference of two true ones. It takes the other's
 * edges in, and the other goes off in its samples, which leaves every sum as it was.
 */

import type { Scene } from "./regroup.js";
import type { Edge } from "./stack.js";
import type { Candidate } from "./trial.js";
import type { Unit } from "./units.js";

export function absorb({ fixed, price, companionsOf, costAbove }: Scene, patch: Unit): Candidate[] {
  const signOf = ({ children }: Unit, { end }: Edge): number =>
    Math.sign(children.find((edge) => edge.end === end)?.weight ?? 0);
  return companionsOf(patch).flatMap((whole) => {
    const isOpposed = (edge: Edge): boolean => signOf(whole, edge) === -Math.sign(edge.weight);
    if (whole.number < fixed || whole.uses.length <= patch.uses.length || !patch.children.some(isOpposed))
      return [];
    const sum = [
      ...patch.children.filter((edge) => !isOpposed(edge)),
      ...whole.children.filter((edge) => signOf(patch, edge) === 0),
    ];
    // Many of the negative edges that it takes in will prove needless.
    const taken = sum.filter((edge) => edge.weight > 0 || patch.children.includes(edge));
    const rise = price * (taken.length - patch.children.length);
    if (rise >= whole.cost) return [];
    const patched = new Set(patch.uses);
    const left = whole.uses.filter((sample) => !patched.has(sample));
    const cost = costAbove(whole, left) - costAbove(whole, whole.uses);
    const from = [patch.number, whole.number];
    const born = [
      { children: sum, uses: patch.uses, from },
      { children: whole.children, uses: left, from },
    ];
    return cost + rise < 0 ? { born, cost } : [];
  });
}
