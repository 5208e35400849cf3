import { quote } from "../checks.js";
import { isName, numberIn } from "./cells.js";
import { columnOf, FEW, MANY } from "./head.js";
import { columnName, type Top } from "./header.js";
import { VALUE_HEADING } from "./headings.js";
import { markIn } from "./marks.js";
import type { Reading, Row } from "./reading.js";

/** Watches the columns of pairs that are not read, for one that says that a pair does not hold. */
export class Denials {
  /** Those that say yes or no, or how much. */
  readonly #fields: readonly number[];
  #found?: string;

  constructor(
    private readonly top: Top,
    private readonly unread: readonly number[],
  ) {
    this.#fields = unread.filter((field) => {
      const cells = columnOf(top.body, field).filter(Boolean);
      const values = cells.map(valueIn);
      // Among a few other words, one such as "revoked" is sign enough. NO is also a country, and F a sex.
      if (
        new Set(cells).size <= MANY &&
        cells.some((cell, i) => cell.length > FEW && isName(cell) && values[i] === 0)
      )
        return true;
      const isAmount = VALUE_HEADING.test(top.header?.fields[field] ?? "");
      return values.length > 0 && (isAmount || values.every((value) => [-1, 0, 1].includes(value)));
    });
  }

  see({ number, fields }: Row): void {
    if (this.#found !== undefined) return;
    const field = this.#fields.find((field) => !fields[field] || valueIn(fields[field]) <= 0);
    if (field === undefined) return;
    this.#found = `line ${number} has ${fields[field] ? quote(fields[field]) : "nothing"} in ${columnName(this.top.header, field)}`;
  }

  /** @param full whether every sample is listed with every item, as in a melted matrix */
  tell({ warn }: Reading, full: boolean): void {
    const sign = this.#found ?? (full && this.unread.length > 0 && "every sample then has every item");
    if (sign)
      warn(
        `every line counts as 1, though ${sign}; if a column says whether a pair holds, use --value-column`,
      );
  }
}

function valueIn(cell: string): number {
  if (/^(?:no|not)[ _]\w+$/i.test(cell)) return 0;
  return markIn(cell) ?? numberIn(cell.replace(",", "."));
}
