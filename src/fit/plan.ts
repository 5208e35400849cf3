/** Each trial takes every other unit to stay as it is. This keeps the changes that can all be made together. */
export class Plan {
  readonly #changing = new Set<number>();
  readonly #staying = new Set<number>();

  /** The units that the accepted changes touch. */
  get size(): number {
    return this.#changing.size;
  }

  /** Takes a change to some units, which relies on the `needed` ones, unless it clashes with an earlier one. */
  accept(units: readonly number[], needed: readonly number[] = []): boolean {
    if (units.some((unit) => this.#changing.has(unit) || this.#staying.has(unit))) return false;
    if (needed.some((unit) => this.#changing.has(unit))) return false;
    for (const unit of units) this.#changing.add(unit);
    for (const unit of needed) this.#staying.add(unit);
    return true;
  }
}
