/* The columns that the user chose. */

import { badInput, CofireError } from "../../errors.js";
import { listed } from "../../format.js";
import { quote } from "../checks.js";
import type { Column } from "../read-options.js";
import type { Reading, Row } from "./reading.js";
import type { Top } from "./top.js";

export interface Chosen {
  readonly sample?: readonly number[];
  readonly item?: number;
  readonly value?: number;
  readonly ignored: readonly number[];
}

/** The columns that the user chose by name. */
export function namedColumns({
  sampleColumn = [],
  itemColumn,
  valueColumn,
  ignoreColumn,
}: Reading): string[] {
  return [...sampleColumn, itemColumn, valueColumn, ...ignoreColumn].filter(
    (column) => typeof column === "string",
  );
}

/** Letter case and a comment's mark count only where they tell two headings apart. */
export function fieldsNamed({ fields }: Row, name: string): number[] {
  const plain = (text: string): string => text.replace(/^#\s*/, "").toLowerCase();
  const exact = [...fields.keys()].filter((field) => fields[field] === name);
  return exact.length > 0
    ? exact
    : [...fields.keys()].filter((field) => plain(fields[field]) === plain(name));
}

export function chosenFields(reading: Reading, { header, body }: Top): Chosen {
  const { name, sampleColumn, itemColumn, valueColumn } = reading;
  const width = Math.max(header?.fields.length ?? 0, ...body.map(({ fields }) => fields.length));
  const taken = new Set<number>();
  const find = (flag: string, column: Column): number => {
    const found = typeof column === "number" ? [column - 1] : fieldsNamed(header as Row, column);
    if (found.length > 1)
      throw badInput(name, `has two columns named ${quote(String(column))}; give ${flag} a number`);
    if (found.length === 0 || found[0] >= width) {
      const has = header ? `its columns are ${listed(header.fields)}` : `it has ${width}`;
      const hint = width === 1 ? "; if there are more, --separator says what stands between them" : "";
      throw badInput(name, `has no column ${JSON.stringify(column)} for ${flag}; ${has}${hint}`);
    }
    if (taken.has(found[0]))
      throw new CofireError("BAD_OPTION", `${flag} names column ${found[0] + 1}, which is already chosen`);
    taken.add(found[0]);
    return found[0];
  };
  return {
    sample: sampleColumn?.map((column) => find("--sample-column", column)),
    item: itemColumn === undefined ? undefined : find("--item-column", itemColumn),
    value: valueColumn === undefined ? undefined : find("--value-column", valueColumn),
    ignored: reading.ignoreColumn.map((column) => find("--ignore-column", column)),
  };
}

/** What a message or a flag calls a column. */
export function columnName(header: Row | undefined, field: number): string {
  const heading = header?.fields[field] ?? "";
  return /^(?!\d+$)[^,]{1,40}$/.test(heading) ? quote(heading) : String(field + 1);
}

/** A sample's name, from one field or several. It is empty if they all are. */
export function nameIn({ fields }: Row, from: readonly number[]): string {
  if (from.length === 1) return fields[from[0]] ?? "";
  const parts = from.map((field) => fields[field] ?? "");
  if (!parts.some(Boolean)) return "";
  return parts.map((part) => (/["|]/.test(part) ? JSON.stringify(part) : part)).join("|");
}
