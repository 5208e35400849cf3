import { FEW } from "./head.js";
import type { End, Line, Reading } from "./reading.js";

/** An empty line may be a sample with nothing in it, or mere spacing. Only the user can tell. */
export class EmptyLines {
  readonly #possible: boolean;
  /** The row whose gap only sets it off from a header or a title. */
  readonly #setOff: number | undefined;
  #found = false;

  /** @param possible whether an empty line can be a sample of this table */
  constructor(
    private readonly reading: Reading,
    { body }: { readonly body: readonly Line[] },
    possible: boolean,
  ) {
    const [first, ...rest] = body;
    const doubleSpaced = body.length >= FEW && rest.every(({ gap }) => gap > 0);
    this.#possible = possible && !(reading.skipEmptyLines ?? doubleSpaced);
    const isSetOff = first.number > first.gap + 1 && reading.skipEmptyLines === undefined;
    this.#setOff = isSetOff ? first.number : undefined;
  }

  /** How many empty samples come before this row. */
  above({ number, gap }: Line): number {
    if (gap === 0 || !this.#possible || number === this.#setOff) return 0;
    if (this.reading.skipEmptyLines === undefined)
      this.reading.doubt(
        `line ${number - gap} is empty; if it is no sample, use --skip-empty-lines`,
        "--no-skip-empty-lines",
      );
    this.#found = true;
    return gap;
  }

  /** How many empty samples come last. Editors leave empty lines there too. */
  finish(end: End = { gap: 0 }): number {
    return this.#possible && (this.#found || this.reading.skipEmptyLines === false) ? end.gap : 0;
  }
}
