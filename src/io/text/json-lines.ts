import { badInput } from "../../errors.js";
import { listed } from "../../format.js";
import { quote } from "../checks.js";
import { shown } from "../table/body.js";
import { namedColumns } from "../table/columns.js";
import { peek } from "../table/head.js";
import type { Line, Reading, Row, Rows } from "../table/reading.js";
import { fieldOf, headerOf } from "../table/records.js";
import type { Lines } from "./lines.js";
import { isComment } from "./rows.js";

/** Strings, to pass over them, the NaN that Python writes, and whole numbers that a float might round. */
const AWKWARD = /"(?:[^"\\]|\\.)*"|NaN|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])/g;

/** The array or object on a line, if that is what it holds. Long ids keep every digit. */
function recordIn({ text }: Line): object | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    const mend = (all: string, id?: string): string => (id ? `"${id}"` : all === "NaN" ? "null" : all);
    return JSON.parse(/\d{16}|NaN/.test(text) ? text.replace(AWKWARD, mend) : text);
  } catch {
    return undefined;
  }
}

export function isJsonLines(head: readonly Line[]): boolean {
  const lines = head.filter((line) => !isComment(line));
  // An empty list looks the same in Python.
  const telling = lines.filter(({ text }) => text.trim() !== "[]");
  return lines.length > 0 && 2 * telling.filter(recordIn).length >= telling.length && !isJsonDocument(lines);
}

/** Whether the text is one JSON value that holds all the records. */
export function isJsonDocument([first, second]: readonly Line[]): boolean {
  const record = recordIn(first);
  if (record === undefined) return /^\s*(?:\[\s*(?:$|[[{]\s*(?:$|["\d]))|\{\s*$)/.test(first.text);
  const isRecord = (value: unknown): boolean => typeof value === "object" && value !== null;
  const values = Object.values(record);
  // An object around one list is a basket.
  const isBasket =
    !Array.isArray(record) && values.length === 1 && Array.isArray(values[0]) && !values[0].some(isRecord);
  return second === undefined && values.length > 0 && values.every(isRecord) && !isBasket;
}

/** An object's keys as they are written. JavaScript puts those that are numbers first, so they are parsed padded. */
function keysIn(line: Line): string[] {
  const pad = (string: string, colon?: string): string => (colon ? `" ${string.slice(1)}` : string);
  const text = line.text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g, pad);
  return Object.keys(recordIn({ ...line, text }) ?? {}).map((key) => key.slice(1));
}

/** A line is an array of fields, or an object whose keys are the header. The first lines say which keys there are. */
export async function jsonRows(reading: Reading, head: readonly Line[], lines: Lines): Promise<Rows> {
  const { name, layout, doubt } = reading;
  const arrays = Array.isArray(head.map(recordIn).find(Boolean));
  const early = arrays ? [] : [...new Set(head.flatMap(keysIn))];
  // A key that the user names may come later.
  const isEarly = (column: string): boolean =>
    early.some((key) => fieldOf(key).toLowerCase() === column.toLowerCase());
  const awaited = new Set(arrays ? [] : namedColumns(reading).filter((column) => !isEarly(column)));
  const keys = [...early, ...awaited];
  const known = new Set(early);
  const readsAll = layout === "matrix" || (layout === "baskets" && reading.itemColumn === undefined);
  const rowOf = (line: Line): Row => {
    const { number, text, gap } = line;
    const record = recordIn(line);
    if (record === undefined || Array.isArray(record) !== arrays)
      throw badInput(name, `${shown(line)} is not a JSON ${arrays ? "array" : "object"}`);
    if (Array.isArray(record)) return { number, text, gap, fields: record.map(fieldOf) };
    for (const key of Object.keys(record)) {
      if (known.has(key)) continue;
      known.add(key);
      if (awaited.delete(key)) continue;
      const late = `line ${number} has the key ${quote(key)}, which the first lines lack`;
      const leave = `--ignore-column ${quote(key)}`;
      if (readsAll) throw badInput(name, `${late}; add it to the first line, or leave it out with ${leave}`);
      doubt(`${late}; if it is to be read, choose it with --item-column or --value-column`, leave);
    }
    const fields = keys.map((key) => (Object.hasOwn(record, key) ? fieldOf(Reflect.get(record, key)) : ""));
    return { number, text, gap, fields };
  };
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const group of lines) yield group.filter((line) => !isComment(line)).map(rowOf);
    for (const key of awaited)
      throw badInput(name, `has no key ${quote(key)}; its keys are ${listed([...known])}`);
  }
  return { ...(await peek(rows())), header: arrays ? undefined : headerOf(keys) };
}
