/* A bound on the passes' work, which decides how many samples they take and when they stop. It counts steps, so no machine changes the result. */

import { rowLength } from "../../matrix/lists.js";
import { SETTINGS } from "./settings.js";
import { countNodes, type Stack } from "./stack.js";

/** A pass visits a node's cell once for each active parent, and has some work to do for each node. */
function workOfPass(stack: Stack): { cells: number; nodes: number } {
  let [cells, nodes] = [0, 0];
  for (const [index, level] of stack.levels.entries()) {
    const { columns: uses } = stack.bits(index + 1);
    for (const unit of level.parents.indices) cells += rowLength(uses, unit);
    nodes += SETTINGS.perNode * countNodes(level);
  }
  return { cells, nodes };
}

function workLeft(stack: Stack): number {
  return SETTINGS.work * Math.sqrt(Math.max(1, countNodes(stack.levels[0]) / 2048)) - stack.work;
}

/** Counts one pass. */
export function spend(stack: Stack): void {
  const { cells, nodes } = workOfPass(stack);
  stack.work += cells + nodes;
}

export function canAffordTurn(stack: Stack): boolean {
  const { cells, nodes } = workOfPass(stack);
  return workLeft(stack) >= (SETTINGS.passes + SETTINGS.finishing) * (cells + nodes);
}

/** The most samples that the rest of the budget would see through a turn. */
export function affordableSamples(stack: Stack): number {
  const { cells, nodes } = workOfPass(stack);
  const perPass = workLeft(stack) / (SETTINGS.admitting + SETTINGS.passes + SETTINGS.finishing);
  return (stack.samples * (perPass - nodes)) / cells;
}
