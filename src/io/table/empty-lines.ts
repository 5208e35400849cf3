import { counted } from "../../format.js";
import { FEW } from "./head.js";
import type { End, Line, Reading } from "./reading.js";

/** Where a sample with nothing in it is written as an empty line, such a line keeps its row. */
export class EmptyLines {
  readonly #keep: boolean;
  /** The row whose gap only sets it off from a header or a title. */
  readonly #setOff: number | undefined;
  #count = 0;
  #first = 0;

  /** @param possible whether an empty line can be a sample of this table */
  constructor(
    private readonly reading: Reading,
    { body }: { readonly body: readonly Line[] },
    possible: boolean,
  ) {
    const [first, ...rest] = body;
    const doubleSpaced = body.length >= FEW && rest.every(({ gap }) => gap > 0);
    this.#keep = possible && !reading.skipEmptyLines && !doubleSpaced;
    this.#setOff = first.number > first.gap + 1 ? first.number : undefined;
  }

  /** How many empty samples come before this row. */
  above({ number, gap }: Line): number {
    if (gap === 0 || !this.#keep || number === this.#setOff) return 0;
    this.#first ||= number - gap;
    this.#count += gap;
    return gap;
  }

  /** How many empty samples come last. Editors leave empty lines there too, so they count only after others did. */
  finish(end: End = { gap: 0 }): number {
    if (this.#count === 0) {
      if (this.#keep && end.gap > 0)
        this.reading.warn(
          `ends with ${counted(end.gap, "empty line")}, which ${end.gap > 1 ? "are" : "is"} not read as a sample`,
        );
      return 0;
    }
    this.reading.warn(
      `line ${this.#first} is empty, and is read as a sample with nothing in it (${counted(this.#count + end.gap, "such line")}); if it is none, use --skip-empty-lines`,
    );
    return end.gap;
  }
}
