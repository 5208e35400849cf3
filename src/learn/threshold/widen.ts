/*
 * Where ones are common, two parents of an anchor share a few more children, and those pass for a unit that has the
 * samples of both. The other children are then each too weak to join, but together they tell the samples apart.
 */

import { entropy } from "../../stats/entropy.js";
import { type Mask, sizeOf, type Tile } from "./tile.js";

/** Children are faint if, all on, they give under this many times the evidence that picks one sample from the tile. */
const FAINT = 5;
/** A hint is on this much of the way from its base rate to always, and this many nats and hits from chance. */
const HINT = { excess: 0.3, score: 2, hits: 3 };
/** No single absent node may veto a sample. */
const MAX_RATE = 0.8;

interface Hint {
  readonly node: number;
  readonly score: number;
  /** The evidence for a sample in which the node is on, and in which it is off. */
  readonly ifOn: number;
  readonly ifOff: number;
}

/** The nodes, partners or not, that may be children of a unit in these samples. */
function hintsIn(tile: Tile, samples: Mask): Hint[] {
  const size = sizeOf(samples);
  const hints: Hint[] = [];
  for (const [node, hits] of tile.frequentIn(samples, Math.max(HINT.hits, Math.ceil(HINT.excess * size)))) {
    const base = tile.baseOf(node);
    const rate = Math.min(MAX_RATE, hits / size);
    if (rate - base < HINT.excess * (1 - base) || node === tile.anchor) continue;
    const score = -entropy(hits, size) - hits * Math.log(base) - (size - hits) * Math.log1p(-base);
    if (score < HINT.score) continue;
    hints.push({ node, score, ifOn: Math.log(rate / base), ifOff: Math.log((1 - rate) / (1 - base)) });
  }
  return hints;
}

/** Sets `samples` to those of `among` that the hints speak for, against odds of one in `rarity`. */
function choose(tile: Tile, hints: readonly Hint[], among: Mask, rarity: number, samples: Mask): void {
  const weights = new Map(hints.map(({ node, ifOn, ifOff }) => [node, ifOn - ifOff]));
  const bar = hints.reduce((sum, { ifOff }) => sum - ifOff, Math.log(rarity));
  tile.selectHeavy(weights, bar, among, samples);
}

/**
 * Looks for a whole unit behind the children of a find, which has the `chosen` samples among the `open` ones. Sets
 * `samples` to that unit's, or returns false.
 */
export function widen(
  tile: Tile,
  children: readonly number[],
  chosen: Mask,
  open: Mask,
  samples: Mask,
): boolean {
  const evidence = children.reduce(
    (sum, node) => sum - (node === tile.anchor ? 0 : Math.log(tile.baseOf(node))),
    0,
  );
  if (evidence >= FAINT * Math.log(tile.size) || sizeOf(chosen) < HINT.hits) return false;
  const outside = hintsIn(tile, chosen).filter(({ node }) => !children.includes(node));
  if (outside.length <= children.length) return false;
  // The strongest hint takes the side of one parent.
  choose(tile, [outside.reduce((best, hint) => (hint.score > best.score ? hint : best))], chosen, 1, samples);
  for (const among of [chosen, open]) {
    const hints = hintsIn(tile, samples);
    if (hints.length <= 2 * children.length) return false;
    choose(tile, hints, among, sizeOf(open) / sizeOf(samples), samples);
  }
  return sizeOf(samples) >= HINT.hits;
}
