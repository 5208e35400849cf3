/*
 * One unit can pass for two that share some children, or for siblings that are nearly always on together. It gives itself
 * away by a block of edges that fail together. Where negative edges have been found to excuse that, the block's children are
 * still off together.
 */

import { blockOf, MOST_EDGES } from "../../fit/block.js";
import { rowOf } from "../../matrix/lists.js";
import { entropy } from "../../stats/entropy.js";
import type { Scene } from "./regroup.js";
import { SETTINGS } from "./settings.js";
import type { Edge } from "./stack.js";
import type { Candidate } from "./trial.js";
import type { Unit } from "./units.js";

/** Per sample of a unit, a bit for each of the lists that has it. */
function wordsOf({ words }: Scene, { uses }: Unit, lists: readonly Int32Array[]): Int32Array {
  for (let i = 0; i < uses.length; i++) words[uses[i]] = 0;
  for (let place = 0; place < lists.length; place++) {
    const list = lists[place];
    for (let i = 0, { length } = list; i < length; i++) words[list[i]] |= 1 << place;
  }
  const own = new Int32Array(uses.length);
  for (let i = 0; i < own.length; i++) own[i] = words[uses[i]];
  return own;
}

/**
 * Either the block is a unit that is on within the rest, or the rest is a unit that is on where the whole is not.
 *
 * @param most what the split can save for each edge of the block
 */
function splitAt(
  { price, costAbove }: Scene,
  unit: Unit,
  edges: readonly Edge[],
  failures: Int32Array,
  most: number,
): Candidate | undefined {
  const { number, children, uses } = unit;
  const block = blockOf(failures);
  const inside = edges.filter((_, place) => (block.edges >> place) & 1);
  const outside = children.filter((edge) => !inside.includes(edge));
  const [inner, outer] = [inside, outside].map((side) => side.filter(({ weight }) => weight > 0).length);
  const bar = SETTINGS.splitEdges * price;
  if (block.saving <= bar / 2 || inner === 0 || outer === 0) return undefined;
  const kept = uses.filter((_, i) => !block.isOff(failures[i]));
  // The whole's parents may say when a part is on. If not, a layer that is yet to come will.
  const [ofKept, later] = [costAbove(unit, kept), entropy(kept.length, uses.length) + bar];
  if (Math.min(ofKept - unit.cost, later) > most * inside.length) return undefined;
  const off = uses.filter((_, i) => block.isOff(failures[i]));
  const nested = Math.min(ofKept, later);
  const apart = Math.min(ofKept + costAbove(unit, off) - costAbove(unit, uses), later);
  if (Math.min(nested, apart) > most * inside.length) return undefined;
  if (nested <= apart + price * outer)
    return { born: [{ children: inside, uses: kept, from: [number] }], cost: nested };
  const born = [
    { children, uses: kept, from: [number] },
    { children: outside, uses: off },
  ];
  return { born, cost: apart };
}

export function split(scene: Scene, unit: Unit): Candidate | undefined {
  const edges = unit.children.toSorted((a, b) => b.worth - a.worth).slice(0, MOST_EDGES);
  const missed = edges.map(({ end, weight }) => rowOf(scene.missed, 2 * end + Number(weight > 0)));
  const plain = splitAt(scene, unit, edges, wordsOf(scene, unit, missed), Number.POSITIVE_INFINITY);
  if (plain) return plain;
  const positive = edges.filter(({ weight }) => weight > 0);
  const ones = positive.map(({ end }) => rowOf(scene.ones, end));
  const all = 2 ** ones.length - 1;
  const off = wordsOf(scene, unit, ones).map((word) => word ^ all);
  return splitAt(scene, unit, positive, off, SETTINGS.excuses * scene.price);
}
