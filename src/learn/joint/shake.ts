/* A node that several wrong parents fit has no misses to vote for the right one. Taking its weaker edges away gives it some. */

import { refit } from "./refit.js";
import { SETTINGS } from "./settings.js";
import { type Level, levelFrom, packEdges, type Stack, unpackEdges } from "./stack.js";

function withoutWeaker(level: Level): Level {
  const kept = unpackEdges(level.parents).map((edges) =>
    edges.sort((a, b) => b.worth - a.worth).slice(0, Math.ceil((1 - SETTINGS.shaken) * edges.length)),
  );
  return { ...level, parents: packEdges(kept) };
}

/** Each node grows its weaker edges anew, and keeps the cheaper of its two sets. */
export async function shake(stack: Stack): Promise<void> {
  const before = stack.levels;
  stack.levels = before.map(withoutWeaker);
  await refit(stack);
  await refit(stack);
  stack.levels = stack.levels.map((level, index) => {
    const old = before[index];
    return levelFrom(
      old,
      Array.from(old.costs, (cost, node) => [level.costs[node] < cost ? level : old, node]),
    );
  });
}
