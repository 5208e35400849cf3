import { CofireError } from "../../errors.js";
import { whole } from "../../format.js";
import { ListsBuilder } from "../../matrix/lists.js";

/** Takes the later nodes that fire often enough with `first`, ascending. The arrays last for this call only. */
export type OnPairs = (first: number, partners: Int32Array, counts: Int32Array) => void;

/** Sets of nodes with their counts, as one task finds them. */
export interface Sets {
  readonly nodes: Int32Array;
  readonly counts: Int32Array;
}

/** The most sets in one result: 2 GiB of triples, and as much again while their parts are joined. */
const MAX_SETS = 2 ** 27;

export function checkSetCount(sets: number): void {
  if (sets <= MAX_SETS) return;
  throw new CofireError(
    "TOO_LARGE",
    `more than ${whole(MAX_SETS)} sets fire together that often: raise the minimum count`,
  );
}

export class SetsBuilder {
  readonly #nodes = new ListsBuilder();
  readonly #counts = new ListsBuilder();

  /** @param columns each counted node's column in the samples */
  constructor(private readonly columns: Int32Array) {}

  /** Adds a set per item of `lasts`, each of which starts with the nodes of `prefix`. */
  add(prefix: readonly number[], lasts: Int32Array, counts: Int32Array): void {
    checkSetCount(this.#counts.length + counts.length);
    const { columns } = this;
    for (let i = 0; i < lasts.length; i++) {
      for (let j = 0; j < prefix.length; j++) this.#nodes.push(columns[prefix[j]]);
      this.#nodes.push(columns[lasts[i]]);
      this.#counts.push(counts[i]);
    }
  }

  finish(): Sets {
    return { nodes: this.#nodes.finish().indices, counts: this.#counts.finish().indices };
  }
}
