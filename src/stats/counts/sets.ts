import { CofireError, formatBytes } from "../../errors.js";
import { whole } from "../../format.js";
import { ListsBuilder } from "../../matrix/lists.js";
import { sharedArray } from "../../matrix/typed.js";

/** Takes the later nodes that fire often enough with `first`, ascending. The arrays last for this call only. */
export type OnPairs = (first: number, partners: Int32Array, counts: Int32Array) => void;

/** Sets of nodes with their counts, as one task finds them. */
export interface Sets {
  readonly nodes: Int32Array;
  readonly counts: Int32Array;
}

/** The most sets in one result: 2 GiB of triples, and as much again while their parts are joined. */
const MAX_SETS = 2 ** 27;
/** A task's sets come in parts of about this many, so that no large array is ever regrown. */
const SETS_PER_PART = 2 ** 14;

/** What one count may find. Its tasks draw on it together, so all stop as soon as it is spent. */
export interface Budget {
  readonly maxMemory: number;
  /** The sets that fit in that memory. */
  readonly sets: number;
  /** In shared memory, the sets found so far. */
  readonly found: Int32Array;
}

export function budgetFor(order: number, maxMemory: number): Budget {
  // The parts and their union are held at once.
  const sets = Math.floor(maxMemory / (2 * 4 * (order + 1)));
  return { maxMemory, sets, found: sharedArray(Int32Array, 1) };
}

export function checkSetCount(sets: number, budget: Budget): void {
  const limit = Math.min(budget.sets, MAX_SETS);
  if (sets <= limit) return;
  const memory =
    limit < MAX_SETS ? `, which is past the memory limit of ${formatBytes(budget.maxMemory)}` : "";
  throw new CofireError(
    "TOO_LARGE",
    `more than ${whole(limit)} sets fire together that often${memory}: raise the minimum count`,
  );
}

export class SetsBuilder {
  readonly #parts: Sets[] = [];
  readonly #nodes = new ListsBuilder();
  readonly #counts = new ListsBuilder();

  /** @param columns each counted node's column in the samples */
  constructor(
    private readonly columns: Int32Array,
    private readonly budget: Budget,
  ) {}

  /** Adds a set per item of `lasts`, each of which starts with the nodes of `prefix`. */
  add(prefix: readonly number[], lasts: Int32Array, counts: Int32Array): void {
    const { columns, budget } = this;
    checkSetCount(Atomics.add(budget.found, 0, counts.length) + counts.length, budget);
    for (let i = 0; i < lasts.length; i++) {
      for (let j = 0; j < prefix.length; j++) this.#nodes.push(columns[prefix[j]]);
      this.#nodes.push(columns[lasts[i]]);
      this.#counts.push(counts[i]);
    }
    if (this.#counts.length >= SETS_PER_PART) this.#endPart();
  }

  finish(): Sets[] {
    this.#endPart();
    return this.#parts;
  }

  #endPart(): void {
    this.#parts.push({ nodes: this.#nodes.take(), counts: this.#counts.take() });
  }
}
