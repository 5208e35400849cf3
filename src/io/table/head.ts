/* How a table is laid out is judged from its first rows, its head. */

import type { Line, Row } from "./reading.js";

/** The head has this many lines, or fewer if they are long. */
const HEAD_LINES = 200;
const HEAD_CHARACTERS = 2 ** 17;
const FEWEST_HEAD_LINES = 12;

/** With one sign of something it takes many rows to rule out chance, and with two signs a few. */
export const MANY = 8;
export const FEW = 3;
/** With fewer lines than this, names that occur only once are nothing strange. */
export const PLENTY = 20;

/** The head of a stream, and a stream that still has all of it. */
export async function peek<Item extends Line>(
  groups: AsyncGenerator<readonly Item[]>,
): Promise<{ head: Item[]; all: AsyncGenerator<readonly Item[]> }> {
  const taken: (readonly Item[])[] = [];
  const head: Item[] = [];
  let characters = 0;
  const isFull = (): boolean =>
    head.length >= (characters < HEAD_CHARACTERS ? HEAD_LINES : FEWEST_HEAD_LINES);
  while (!isFull()) {
    const { done, value } = await groups.next();
    if (done) break;
    taken.push(value);
    for (const item of value) {
      if (isFull()) break;
      head.push(item);
      characters += item.text.length;
    }
  }
  async function* all(): AsyncGenerator<readonly Item[]> {
    yield* taken.splice(0);
    yield* groups;
  }
  return { head, all: all() };
}

/** The part of a head that is past any title. */
export function laterHalf<Item>(head: readonly Item[]): Item[] {
  return head.slice(head.length >> 1);
}

export function filled({ fields }: Row): readonly string[] {
  return fields.includes("") ? fields.filter(Boolean) : fields;
}

/** The fields up to the last that is not empty. */
export function widthOf({ fields }: Row): number {
  return fields.findLastIndex(Boolean) + 1;
}

export function widest(rows: readonly Row[]): number {
  return Math.max(0, ...rows.map(widthOf));
}

export function columnOf(rows: readonly Row[], field: number): string[] {
  return rows.map(({ fields }) => fields[field] ?? "");
}

/** The positions from `start` up to `end`. */
export function span(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, i) => start + i);
}

export function isDistinct(cells: readonly unknown[]): boolean {
  return new Set(cells).size === cells.length;
}

/** The value that most of these have. */
export function commonest(values: readonly number[]): number {
  const counts = values.map((value) => values.filter((other) => other === value).length);
  return values[counts.indexOf(Math.max(...counts))];
}

/** Whether a row shares a field with another. The words of a title or a header do not come back. */
export function recurs(row: Row, head: readonly Row[]): boolean {
  const own = new Set(filled(row));
  const isCopy = (other: Row): boolean =>
    filled(other).length === own.size && filled(other).every((field) => own.has(field));
  return head.some((other) => other.fields.some((field) => own.has(field)) && !isCopy(other));
}
