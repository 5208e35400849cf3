/** Keeps the first `count` of any number of items, in the order that `compare` gives. */
export class Best<Item> {
  #items: Item[] = [];
  /** No item after this one can be among the first. */
  #bar: Item | undefined;

  constructor(
    private readonly count: number,
    private readonly compare: (a: Item, b: Item) => number,
  ) {}

  add(item: Item): void {
    if (this.#bar !== undefined && this.compare(item, this.#bar) > 0) return;
    if (this.#items.push(item) >= 2 * this.count) this.#bar = this.items.at(-1);
  }

  get items(): Item[] {
    this.#items = this.#items.sort(this.compare).slice(0, this.count);
    return this.#items;
  }
}
