import type { Random } from "../../random.js";

/** How many nodes, pairs or triples meet a property. */
export interface PropertyShare {
  /** The paper's name for it. */
  readonly name: string;
  /** What must hold, in the paper's symbols. */
  readonly statement: string;
  /** What was counted, such as "pairs of nodes". */
  readonly of: string;
  /** The share that meet it. 1 where there is nothing to test. */
  readonly share: number;
  readonly tested: number;
  /** Whether those tested were drawn at random, because all would be too many. */
  readonly sampled: boolean;
}

export interface Property extends Pick<PropertyShare, "name" | "statement" | "of"> {
  /** The cases are tuples of whole numbers below these bounds. */
  readonly bounds: readonly number[];
  /** Gives undefined for a tuple that is no case, such as a pair of one node with itself. */
  readonly holds: (...tuple: number[]) => boolean | undefined;
}

/** This many cases give a share to within about 3%, at two standard errors. */
const CASES = 1024;
/** Draws per case before giving up, where most tuples are no case. */
const DRAWS_PER_CASE = 64;

export function measure({ bounds, holds, ...about }: Property, random: Random, cases = CASES): PropertyShare {
  const tuples = bounds.reduce((product, bound) => product * bound, 1);
  const sampled = tuples > cases;
  let [tested, met] = [0, 0];
  for (let i = 0; i < (sampled ? DRAWS_PER_CASE * cases : tuples) && tested < cases; i++) {
    const result = holds(...(sampled ? bounds.map((bound) => random.below(bound)) : tupleAt(i, bounds)));
    if (result !== undefined) tested++;
    if (result) met++;
  }
  return { ...about, share: tested === 0 ? 1 : met / tested, tested, sampled };
}

function tupleAt(index: number, [bound, ...rest]: readonly number[]): number[] {
  return bound === undefined ? [] : [index % bound, ...tupleAt(Math.floor(index / bound), rest)];
}

export function distinct(...items: number[]): boolean {
  return new Set(items).size === items.length;
}

export function within(value: number, low: number, high: number, scale: number): boolean {
  return value >= low * scale && value <= high * scale;
}
