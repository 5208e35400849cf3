import { rowLength } from "../../matrix/lists.js";
import { classOf, DRIVEN, edgeTo, endOf, isNegative } from "../../net/encode/cells.js";
import { type Column, sampleOf } from "./column.js";

/** Candidates per sign that are priced exactly. More than a node's parents of one sign, in any sparse net. */
const MAX_CANDIDATES = 64;

export interface Candidate {
  readonly edge: number;
  /** The misses that the edge could mend. */
  readonly votes: number;
}

/** Proposes new edges for a node: each of its misses votes for the units that are on in that sample. */
export class Ballot {
  readonly #votes: Int32Array;
  readonly #voted: Int32Array;

  constructor(private readonly column: Column) {
    this.#votes = new Int32Array(2 * column.view.units);
    this.#voted = new Int32Array(2 * column.view.units + 1);
  }

  /**
   * The edges with the most votes for the root of their unit's uses.
   *
   * @param minVotes for a positive and for a negative edge, the votes without which it can't pay
   * @param retired per unit, 1 if it may have no edges
   */
  candidates(minVotes: readonly [number, number], retired: Uint8Array): Candidate[] {
    const votes = this.#votes;
    const voted = this.#voted;
    const count = this.#cast(minVotes);
    for (const edge of this.column.edges) votes.fill(0, edge & ~1, (edge & ~1) + 2);
    const bySign: Candidate[][] = [[], []];
    for (let i = 0; i < count; i++) {
      const edge = voted[i];
      const sign = Number(isNegative(edge));
      if (votes[edge] >= minVotes[sign] && !retired[endOf(edge)])
        bySign[sign].push({ edge, votes: votes[edge] });
      votes[edge] = 0;
    }
    return [...this.#best(bySign[0]), ...this.#best(bySign[1])];
  }

  #cast([forPositive, forNegative]: readonly [number, number]): number {
    const { indptr, indices } = this.column.view.codes;
    const votes = this.#votes;
    const voted = this.#voted;
    const misses = this.column.listMisses();
    let count = 0;
    for (let m = 0; m < misses.length; m++) {
      const negative = classOf(misses[m]) === DRIVEN;
      if (!Number.isFinite(negative ? forNegative : forPositive)) continue;
      const sample = sampleOf(misses[m]);
      for (let i = indptr[sample], end = indptr[sample + 1]; i < end; i++) {
        const edge = edgeTo(indices[i], negative);
        if (votes[edge]++ === 0) voted[count++] = edge;
      }
    }
    return count;
  }

  #best(all: Candidate[]): Candidate[] {
    if (all.length <= MAX_CANDIDATES) return all;
    const { uses } = this.column.view;
    const ranks = new Float32Array(all.length);
    for (let i = 0; i < all.length; i++) ranks[i] = all[i].votes ** 2 / rowLength(uses, endOf(all[i].edge));
    const cut = ranks.toSorted()[all.length - MAX_CANDIDATES];
    const above = all.filter((_, i) => ranks[i] > cut);
    return above.concat(all.filter((_, i) => ranks[i] === cut)).slice(0, MAX_CANDIDATES);
  }
}
