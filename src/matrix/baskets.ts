/* Samples that a program holds as lists of names. */

import { badInput } from "../errors.js";
import { BATCH_ROWS, binaryBatch } from "./batch.js";
import { listsFrom } from "./lists.js";
import { SamplesBuilder } from "./memory.js";
import type { Samples } from "./samples.js";

/** One basket, as the names of its items, or several. */
export type Baskets = readonly string[] | readonly (readonly string[])[];

const NAME = "baskets";

/** The first item decides, so that rows of numbers stay a matrix. Lists with nothing in them are baskets. */
export function areBaskets(data: unknown): data is Baskets {
  if (!Array.isArray(data)) return false;
  const first = data.find((row) => !Array.isArray(row) || row.length > 0) ?? "";
  return typeof (Array.isArray(first) ? first[0] : first) === "string";
}

export function areSeveralBaskets(data: unknown): data is Baskets {
  return areBaskets(data) && Array.isArray(data[0]);
}

/** The columns are the distinct items, in the order that a file of these baskets would give them. */
export async function fromBaskets(data: Baskets, pause: () => Promise<void>): Promise<Samples> {
  const baskets: readonly unknown[] = Array.isArray(data[0]) ? data : [data];
  const items = new Set<string>();
  for (const [row, basket] of baskets.entries()) {
    if (row % BATCH_ROWS === 0) await pause();
    for (const item of itemsOf(basket, row)) items.add(item);
  }
  const labels = [...items]
    .map((name) => ({ name, value: /^\d+$/.test(name) ? Number(name) : Infinity }))
    .sort((a, b) => a.value - b.value || (a.name < b.name ? -1 : 1))
    .map(({ name }) => name);
  const columnOf = new Map(labels.map((label, column) => [label, column]));
  const builder = new SamplesBuilder({ name: NAME, columns: labels.length, labels });
  for (let start = 0; start < baskets.length; start += BATCH_ROWS) {
    await pause();
    const rows = baskets
      .slice(start, start + BATCH_ROWS)
      .map((basket, i) =>
        Int32Array.from(itemsOf(basket, start + i), (item) => columnOf.get(item) as number),
      );
    builder.append(binaryBatch(listsFrom(rows.map((row) => row.sort())), labels.length));
  }
  return { ...builder.finish(), listed: true, asIs: true };
}

function itemsOf(basket: unknown, row: number): Set<string> {
  if (!Array.isArray(basket)) throw badInput(NAME, `basket ${row + 1} is not an array of names`);
  const items = new Set<string>();
  for (const [i, item] of basket.entries()) {
    if (typeof item !== "string") throw badInput(NAME, `item ${i + 1} of basket ${row + 1} is not a string`);
    items.add(item.normalize().trim());
  }
  items.delete("");
  return items;
}
