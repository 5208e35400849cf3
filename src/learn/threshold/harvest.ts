import { ListsBuilder } from "../../matrix/lists.js";
import { edgeTo } from "../../net/encode/cells.js";
import type { Find } from "./find.js";

/**
 * The finds of one wave, without the repeats: anchors that share a parent each find it. A unit that only looks
 * like a repeat is found again in the next wave.
 */
export class Harvest {
  readonly children = new ListsBuilder();
  readonly uses: number[] = [];
  readonly #sizes: number[] = [];
  /** Per node, a linked list of its units. A link is the next link and a unit, and link 0 ends a list. */
  readonly #heads: Int32Array;
  readonly #links = [0, 0];
  /** Per unit, the last find that it met, and the children that they share. */
  readonly #metBy: number[] = [];
  readonly #shared: number[] = [];
  #finds = 0;

  constructor(nodes: number) {
    this.#heads = new Int32Array(nodes);
  }

  add({ children, uses }: Find): void {
    if (this.#isRepeat(children)) return;
    for (const node of children) {
      this.#heads[node] = this.#links.push(this.#heads[node], this.uses.length) - 2;
      this.children.push(edgeTo(node, false));
    }
    this.children.endRow();
    this.uses.push(uses);
    this.#sizes.push(children.length);
    this.#metBy.push(0);
    this.#shared.push(0);
  }

  /** Whether these children overlap a unit's in more than half of the smaller set. */
  #isRepeat(children: readonly number[]): boolean {
    const find = ++this.#finds;
    for (const node of children) {
      for (let link = this.#heads[node]; link !== 0; link = this.#links[link]) {
        const unit = this.#links[link + 1];
        const shared = this.#metBy[unit] === find ? this.#shared[unit] + 1 : 1;
        if (shared > 1 && 2 * shared > Math.min(children.length, this.#sizes[unit])) return true;
        this.#metBy[unit] = find;
        this.#shared[unit] = shared;
      }
    }
    return false;
  }
}
