import { type Lists, listsFrom } from "../matrix/lists.js";

/** What one node did for each distinct set of active parents. */
export interface Patterns {
  /** Per parent, whether its weight is negative. */
  readonly negative: readonly boolean[];
  /** Per pattern, the parents that are on. */
  readonly active: Lists;
  /** Per pattern, the samples in which the node was on, less those in which it was off. Never 0. */
  readonly balance: readonly number[];
}

/** Groups a node's samples by which of its parents were on. */
export class PatternTally {
  readonly #patterns = new Map<string, { readonly parents: readonly number[]; balance: number }>();

  /** @param parents ascending */
  add(parents: readonly number[], isOn: boolean): void {
    const key = parents.join();
    const pattern = this.#patterns.get(key) ?? { parents, balance: 0 };
    pattern.balance += isOn ? 1 : -1;
    this.#patterns.set(key, pattern);
  }

  /** The patterns whose samples do not cancel out. */
  decided(): Omit<Patterns, "negative"> {
    const decided = [...this.#patterns.values()].filter(({ balance }) => balance !== 0);
    return {
      active: listsFrom(decided.map(({ parents }) => parents)),
      balance: decided.map(({ balance }) => balance),
    };
  }
}
