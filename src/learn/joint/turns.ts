/* The loop that learns all the layers together: propose, then draw, refit and tidy. */

import type { FitSettings } from "../../fit/fitted.js";
import { rowLength } from "../../matrix/lists.js";
import { entropy } from "../../stats/entropy.js";
import { canAffordTurn, spend } from "./budget.js";
import { cull } from "./cull.js";
import { dissolve } from "./dissolve.js";
import { draw } from "./draw.js";
import { propose } from "./propose.js";
import { type Misses, refit } from "./refit.js";
import { SETTINGS } from "./settings.js";
import { shake } from "./shake.js";
import {
  countNodes,
  edgePrice,
  freshLevel,
  isWarm,
  meanWeight,
  type NewUnits,
  packEdges,
  type Stack,
  type Undo,
} from "./stack.js";
import { type Moment, tidy } from "./tidy.js";

/** Whether a level's parents reach most of its nodes, of which a rare one counts for little, and save much of what they would cost alone. */
function isExplained(stack: Stack, index: number): boolean {
  const { costs, parents } = stack.levels[index];
  const each = Array.from(stack.usesOf(index), (uses) => entropy(uses, stack.samples));
  const alone = each.reduce((sum, own) => sum + own, 0);
  const given = costs.reduce((sum, cost) => sum + cost, 0) - edgePrice(costs.length) * parents.indices.length;
  const reached = each.reduce((sum, own, node) => sum + (rowLength(parents, node) > 0 ? own : 0), 0);
  return given < SETTINGS.explained * alone && reached > SETTINGS.reached * alone;
}

/** Drops the top layers that do little. They hold on to the flaws of the layer below, by making them cheap. Says whether there were any. */
export function trim(stack: Stack): boolean {
  const depth = stack.levels.length;
  for (let index = stack.levels.length - 2; index > 0 && !isExplained(stack, index); index--) {
    const level = stack.levels[index];
    stack.levels.splice(index, 2, { ...level, parents: packEdges(new Array(countNodes(level)).fill([])) });
  }
  return stack.levels.length < depth;
}

async function tidyAll(stack: Stack, moment: Moment): Promise<void> {
  if (moment.endsTurn && !isWarm(stack.levels[0])) await shake(stack);
  for (let index = 1; index < stack.levels.length; index++) {
    if (moment.endsTurn) await dissolve(stack, index);
    if (index < stack.levels.length) await tidy(stack, index, moment);
  }
}

async function pass(
  stack: Stack,
  { stopwatch }: FitSettings,
  sweeps: number,
  listing = false,
): Promise<Misses[]> {
  await stopwatch.time("draw", () => draw(stack, new Array(sweeps).fill(1)));
  const misses = await stopwatch.time("refit", () => refit(stack, { listing }));
  stack.age(1);
  spend(stack);
  return misses;
}

/** The passes of one turn. A warm level gets more of them. */
async function grow(stack: Stack, settings: FitSettings, sweeps: number, isSlow: boolean): Promise<void> {
  for (let passes = 2, endsTurn = false; !endsTurn; passes += 2) {
    await pass(stack, settings, sweeps);
    await pass(stack, settings, sweeps);
    endsTurn = passes >= (isWarm(stack.levels[0]) ? SETTINGS.warmPasses : SETTINGS.passes);
    await settings.stopwatch.time("tidy", () => tidyAll(stack, { isSlow, endsTurn }));
    // Tidying has moved uses from unit to unit, and their old parents would draw them back. A warm level's codes are
    // mostly noise, which the layer above would learn.
    if (!endsTurn && !isWarm(stack.levels[0]))
      await settings.stopwatch.time("refit", () => refit(stack, { first: 1 }));
  }
}

/** Refits once more, which prices the net as it stands and lists its misses. */
function survey(stack: Stack, { stopwatch }: FitSettings): Promise<Misses[]> {
  return stopwatch.time("refit", () => refit(stack, { listing: true }));
}

/** Takes turns on the samples in hand, until they gain little. The first stage is the one that is given a `start`. */
export async function takeTurns(stack: Stack, settings: FitSettings, start?: NewUnits): Promise<void> {
  const tell = (step: string): void =>
    settings.onTurn?.({ step, samples: stack.samples, cost: stack.cost, units: stack.widths });
  let misses = await survey(stack, settings);
  tell("admit");
  const sweeps = start ? 2 : 1;
  for (let turn = 1, isSlow = !start, hasCulled = false; turn <= SETTINGS.mostTurns; turn++) {
    const before = { cost: stack.cost, widths: stack.widths, isSlow };
    // A culled unit comes back in fragments, which take another turn to join.
    const undo: Undo | undefined = isSlow && !hasCulled ? await cull(stack) : undefined;
    hasCulled = undo !== undefined;
    if (undo) {
      for (let passes = 1; passes <= SETTINGS.mending; passes++)
        misses = await pass(stack, settings, sweeps, passes === SETTINGS.mending);
    }
    await propose(stack, misses, settings, turn === 1 ? start : undefined);
    if (stack.levels.length === 1) return;
    await grow(stack, settings, sweeps, isSlow);
    misses = await survey(stack, settings);
    if (undo && stack.cost > before.cost) {
      await undo();
      if (!canAffordTurn(stack)) return;
      misses = await survey(stack, settings);
      continue;
    }
    if (turn === 1 && start && stack.earlier === 0 && stack.cost > (1 - SETTINGS.faint) * before.cost) {
      stack.isFaint = true;
      stack.levels = [freshLevel(countNodes(stack.levels[0]))];
      misses = await survey(stack, settings);
      continue;
    }
    const gain = (before.cost - stack.cost) / stack.structure;
    const growth = stack.widths.map((units, index) => units / (before.widths[index] ?? 0));
    const isRising =
      meanWeight(stack.levels[0]) < SETTINGS.aloft &&
      (growth[0] > SETTINGS.growing || (stack.isFaint && gain > SETTINGS.climb));
    stack.isFaint &&= isRising;
    isSlow ||= !isRising && gain < SETTINGS.slow;
    const isTrimmed = isSlow && trim(stack);
    if (isTrimmed) misses = await survey(stack, settings);
    tell("turn");
    // All that this turn gained has gone with the trim, and so would the next one's.
    if (isTrimmed && before.isSlow && stack.cost >= before.cost) return;
    // The first slow turn mends the flaws that the trim lays bare, and one that sheds units is worth another.
    const isStill = !isTrimmed && !isRising && gain < SETTINGS.still;
    const hasShed = growth.some((ratio) => ratio <= 1 - SETTINGS.shedding);
    if ((before.isSlow ? gain < SETTINGS.progress : isStill) && !hasShed) return;
    if (!canAffordTurn(stack)) return;
  }
}
