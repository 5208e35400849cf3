/*
 * A unit that is on within another, and cancels some of it, may be the difference of two true ones. It takes the other's
 * edges in, and the other goes off in its samples, which leaves every sum as it was.
 */

import { countCommon } from "../../matrix/lists.js";
import type { Scene } from "./regroup.js";
import { SETTINGS } from "./settings.js";
import type { Edge } from "./stack.js";
import type { Candidate } from "./trial.js";
import type { Unit } from "./units.js";
import type { Wiring } from "./wiring.js";

/** The patch's edges that cancel one of the whole's, and the whole's edges to nodes that the patch leaves alone. */
function compare(patch: Unit, whole: Unit): { opposed: Edge[]; lacking: Edge[] } {
  return {
    opposed: patch.children.filter((edge) =>
      whole.children.some(({ end, weight }) => end === edge.end && weight * edge.weight < 0),
    ),
    lacking: whole.children.filter((edge) => patch.children.every(({ end }) => end !== edge.end)),
  };
}

function usesOutside(patch: Unit, whole: Unit): Int32Array {
  const patched = new Set(patch.uses);
  return whole.uses.filter((sample) => !patched.has(sample));
}

/** Where chance could have opposed the edges, the move is a candidate, for the cost to accept. */
export function absorb({ fixed, price, companionsOf, costAbove }: Scene, patch: Unit): Candidate[] {
  return companionsOf(patch).flatMap((whole) => {
    if (whole.number < fixed || whole.uses.length <= patch.uses.length) return [];
    const { opposed, lacking } = compare(patch, whole);
    // Many of the negative edges that it takes in will prove needless.
    const rise = price * (lacking.filter(({ weight }) => weight > 0).length - opposed.length);
    if (opposed.length === 0 || rise >= whole.cost) return [];
    const left = usesOutside(patch, whole);
    const cost = costAbove(whole, left) - costAbove(whole, whole.uses);
    const from = [patch.number, whole.number];
    const sum = [...patch.children.filter((edge) => !opposed.includes(edge)), ...lacking];
    const born = [
      { children: sum, uses: patch.uses, from },
      { children: whole.children, uses: left, from },
    ];
    return cost + rise < 0 ? { born, cost } : [];
  });
}

/** Where chance could not, the move is made at once. It may pay only when the codes and the layer above have followed. */
export function disentangle(units: readonly Unit[], wiring: Wiring, fixed: number): void {
  const open = new Set(units.slice(fixed).filter(({ dead, age }) => !dead && age > 1));
  for (const patch of open) {
    const whole = wiring
      .overlapping(patch, { sign: -1 })
      .map((other) => units[other])
      .find(
        (other) =>
          open.has(other) &&
          wiring.shared(other.number) >= SETTINGS.telling &&
          wiring.chanceOf(patch, other) < SETTINGS.chance &&
          other.uses.length > patch.uses.length &&
          countCommon(other.uses, patch.uses) >= SETTINGS.within * patch.uses.length,
      );
    if (whole === undefined) continue;
    const { opposed, lacking } = compare(patch, whole);
    wiring.cut(patch, opposed);
    wiring.join(patch, lacking);
    whole.uses = usesOutside(patch, whole);
    open.delete(whole);
    open.delete(patch);
  }
}
