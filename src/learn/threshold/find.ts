/* Turns a pattern in one anchor's tile into a unit, if that would lower the cost. */

import { countItems } from "../../matrix/lists.js";
import { IDLE } from "../../net/encode/cells.js";
import { entropy } from "../../stats/entropy.js";
import { edgeCost, unitCost } from "./cost.js";
import { cellsIn, missesIn } from "./description.js";
import { type Mask, sizeOf, type Tile } from "./tile.js";

/** A new unit: its positive children, ascending, and about how many samples would use it. */
export interface Find {
  readonly children: number[];
  readonly uses: number;
}

/** Partners and samples that agree. The tile was last scored over these samples. */
interface Pattern {
  readonly rows: readonly number[];
  readonly samples: Mask;
  /** The excess that the partners had to reach. */
  readonly minExcess: number;
}

interface Child {
  readonly node: number;
  readonly hits: number;
  readonly seen: number;
}

/**
 * Among all the anchor's samples a child can look ordinary and miss the tile, so the pattern's own samples are
 * counted once more, over every node.
 */
function childrenOf(tile: Tile, { rows, samples, minExcess }: Pattern): Child[] {
  const { anchor, view, partners, hits, seen } = tile;
  const size = sizeOf(samples);
  const children: Child[] = [];
  for (const row of rows) children.push({ node: partners[row], hits: hits[row], seen: seen[row] });
  children.push({ node: anchor, hits: size, seen: size });
  const minHits = Math.max(2, Math.ceil(minExcess * size));
  if (tile.wouldList(minHits)) return children;
  const frequent = tile.frequentIn(samples, minHits);
  const known = new Set(children.map(({ node }) => node));
  for (let i = 0; i < frequent.length; i += 2) {
    const node = frequent[i];
    const count = frequent[i + 1];
    const base = tile.baseOf(node);
    if (count / size - base < minExcess * (1 - base) || known.has(node)) continue;
    const score = -entropy(count, size) - count * Math.log(base) - (size - count) * Math.log1p(-base);
    if (score > Math.log(view.nodes)) children.push({ node, hits: count, seen: size });
  }
  return children;
}

/**
 * What the length of the pattern's rows alone says of its children, in nats. Any few nodes are on together in rows
 * that are long enough, so that is no saving of the unit's. Long rows have more of what is common, or of everything.
 */
function toldByLength(tile: Tile, samples: Mask, children: readonly Child[], scale: number): number {
  const { view } = tile;
  const own = children.reduce((sum, { hits }) => sum + hits, 0);
  const hazard = (misses: number, cells: number): number => -Math.log1p(-misses / (cells + 1));
  const here = hazard(tile.missesOf(samples) - own, sizeOf(samples) * (view.nodes - children.length));
  const usual = hazard(countItems(view.misses), view.samples * view.nodes);
  if (!(here > usual)) return 0;
  const told = (raise: (base: number) => number): number =>
    children.reduce((sum, { node, hits, seen }) => {
      const [ones, idle] = [missesIn(view, node, IDLE), cellsIn(view, node, IDLE)];
      const base = hazard(ones, idle);
      // A node whose ones are all the pattern's is not common, however many those are.
      const raised = raise(hazard(Math.max(0.5, ones - scale * hits), idle));
      return sum + hits * Math.log(Math.expm1(-raised) / Math.expm1(-base)) - (seen - hits) * (raised - base);
    }, 0);
  return (
    scale *
    Math.max(
      0,
      told((base) => (base * here) / usual),
      told((base) => base + here - usual),
    )
  );
}

/** Prices the unit as if the anchor's other samples were like the tile's. */
export function findOf(tile: Tile, pattern: Pattern): Find | undefined {
  const { anchor, view, size } = tile;
  const children = childrenOf(tile, pattern);
  const scale = missesIn(view, anchor, IDLE) / size;
  const uses = scale * sizeOf(pattern.samples);
  let saved = -unitCost(uses, view.samples) - children.length * edgeCost(view.nodes, children.length);
  for (const { node, hits, seen } of children) {
    const ones = missesIn(view, node, IDLE);
    const idle = cellsIn(view, node, IDLE);
    saved +=
      entropy(ones, idle) - entropy(ones - scale * hits, idle - scale * seen) - scale * entropy(hits, seen);
  }
  const pays = saved > 0 && saved > toldByLength(tile, pattern.samples, children, scale);
  return pays ? { children: children.map(({ node }) => node).sort((a, b) => a - b), uses } : undefined;
}
