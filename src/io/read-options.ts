import type { RunOptions } from "../engine/job.js";
import { badInput, CofireError } from "../errors.js";
import { badOption, checkChoice, checkFlag, checkInteger } from "../options.js";
import type { Source } from "./source.js";
import { numberIn } from "./table/cells.js";

/** A column's name, or its number from 1. */
export type Column = string | number;

export const LAYOUTS = ["matrix", "baskets", "pairs", "libsvm"] as const;

export interface ReadOptions extends RunOptions {
  /**
   * What a line of a table is: a row of a `matrix` (the default), one of the `baskets` with its items, one of the
   * `pairs` of a sample and an item, or a line of `libsvm`. NumPy, SciPy and Matrix Market files ignore it.
   */
  layout?: (typeof LAYOUTS)[number];
  /** The text between fields. A space stands for any run of spaces and tabs. By default, the first lines decide. */
  separator?: string;
  /** Whether the first line of the table names its columns. By default, the first lines decide. */
  header?: boolean;
  /** Any label that `TextDecoder` knows. UTF-8 by default. */
  encoding?: string;
  /** The column or columns that name the sample, or `false` if none does. */
  sampleColumn?: Column | readonly Column[] | false;
  /** In pairs or baskets, the column that holds the items. */
  itemColumn?: Column;
  /** In pairs, the column that holds the item's value. Without one, every pair is 1. */
  valueColumn?: Column;
  /** The column or columns to leave out. */
  ignoreColumn?: Column | readonly Column[];
  /** Leaves out the rows that begin with one of these words, such as `Total` or `#`. */
  ignoreRow?: string | readonly string[];
  /** In pairs or baskets, what is no item, such as the `-1` that pads a line. */
  ignoreItem?: string | readonly string[];
  /** In pairs or baskets, the text between the items of one cell. */
  split?: string;
  /** In a matrix or a column of values, the words that stand for 1 and 0, in place of the usual ones. */
  marks?: Readonly<Record<string, 0 | 1>>;
  /** Reads an empty cell, or one such as `NA`, as 0. */
  emptyAsZero?: boolean;
  /** Where an empty line could be a sample with nothing in it: `true` if it is none, and `false` if it is. */
  skipEmptyLines?: boolean;
  /** Names that differ only in letter case, spacing or Unicode form are one name. */
  foldNames?: boolean;
  /** Every field is what the layout says it is, and nothing is refused for looking like a mistake. */
  asIs?: boolean;
  /** The nodes' names: an array, or a file with one on each line. */
  labels?: readonly string[] | Source;
  /** With `labels` and numbered items, the number that has the first name: 0 or 1. */
  firstItem?: 0 | 1;
  /** Set it if the file has a column per sample. */
  transpose?: boolean;
  /** Turns values above this into 1, and the others into 0. For counts, 0 keeps what occurs at all. */
  binarize?: number;
  /** Hears of what was passed over or renamed, such as a title or a repeated label. */
  onWarning?: (message: string) => void;
}

/** The checked options that say how a table is laid out. */
export interface TableSettings
  extends Pick<
      ReadOptions,
      "separator" | "header" | "itemColumn" | "valueColumn" | "split" | "skipEmptyLines" | "firstItem"
    >,
    Required<Pick<ReadOptions, "layout" | "encoding" | "emptyAsZero" | "foldNames" | "asIs" | "transpose">> {
  /** Whether the user named the layout. */
  readonly chosenLayout: boolean;
  readonly ignoreColumn: readonly Column[];
  readonly ignoreRow: readonly string[];
  readonly ignoreItem: readonly string[];
  /** Empty if the user said that there is none. */
  readonly sampleColumn?: readonly Column[];
  /** In lower case. */
  readonly marks?: ReadonlyMap<string, number>;
}

/** The layouts that have a use for each option. */
const USES = {
  sampleColumn: ["matrix", "baskets", "pairs"],
  ignoreColumn: ["matrix", "baskets", "pairs"],
  ignoreRow: ["matrix", "baskets", "pairs"],
  ignoreItem: ["pairs", "baskets"],
  itemColumn: ["pairs", "baskets"],
  valueColumn: ["pairs"],
  split: ["pairs", "baskets"],
  marks: ["matrix", "pairs"],
} as const;

export function checkTableOptions(options: ReadOptions): TableSettings {
  const layout = checkChoice("layout", options.layout ?? "matrix", LAYOUTS);
  for (const [name, layouts] of Object.entries(USES)) {
    if (options[name as keyof typeof USES] === undefined || layouts.some((other) => other === layout))
      continue;
    throw new CofireError("BAD_OPTION", `${name} needs --layout ${layouts.join(" or ")}`);
  }
  if (layout === "pairs" && options.marks !== undefined && options.valueColumn === undefined)
    throw new CofireError("BAD_OPTION", "in pairs, marks needs --value-column");
  if (options.firstItem !== undefined && options.labels === undefined)
    throw new CofireError("BAD_OPTION", "firstItem needs --labels");
  const header = ifGiven(options.header, (value) => checkFlag("header", value));
  const column = (name: string) => (value: unknown) => checkColumn(name, value, header);
  return {
    layout,
    chosenLayout: options.layout !== undefined,
    header,
    separator: ifGiven(options.separator, checkSeparator),
    encoding: checkEncoding(options.encoding ?? "utf-8"),
    sampleColumn: ifGiven(options.sampleColumn, (value) =>
      value === false ? [] : [value].flat().map(column("sampleColumn")),
    ),
    itemColumn: ifGiven(options.itemColumn, column("itemColumn")),
    valueColumn: ifGiven(options.valueColumn, column("valueColumn")),
    ignoreColumn: [options.ignoreColumn ?? []].flat().map(column("ignoreColumn")),
    ignoreRow: checkWords("ignoreRow", options.ignoreRow),
    ignoreItem: checkWords("ignoreItem", options.ignoreItem),
    firstItem: ifGiven(options.firstItem, (value) => checkChoice("firstItem", value, [0, 1] as const)),
    split: ifGiven(options.split, checkSplit),
    marks: ifGiven(options.marks, checkMarks),
    emptyAsZero: checkFlag("emptyAsZero", options.emptyAsZero),
    skipEmptyLines: ifGiven(options.skipEmptyLines, (value) => checkFlag("skipEmptyLines", value)),
    foldNames: checkFlag("foldNames", options.foldNames),
    asIs: checkFlag("asIs", options.asIs),
    transpose: checkFlag("transpose", options.transpose),
  };
}

/** A file of bare numbers has no columns to choose from, and to ignore the choice would read ids as data. */
export function refuseTableOptions(
  name: string,
  { sampleColumn = [], itemColumn, valueColumn, ignoreColumn, ignoreRow }: TableSettings,
): void {
  if ([...sampleColumn, ...ignoreColumn, ...ignoreRow, itemColumn, valueColumn].every((one) => !one)) return;
  throw badInput(
    name,
    "holds a bare matrix, and rows or columns can be chosen only in text, JSON Lines and Parquet",
  );
}

function ifGiven<Value, Checked>(
  value: Value | undefined,
  check: (value: Value) => Checked,
): Checked | undefined {
  return value === undefined ? undefined : check(value);
}

function checkColumn(name: string, value: unknown, header?: boolean): Column {
  if (typeof value !== "string") return checkInteger(name, value, 1);
  const text = value.normalize().trim();
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  if (text === "") throw badOption(name, "a column's name, or its number from 1", value);
  if (header === false) throw badOption(name, "a number from 1, since there is no header", value);
  return text;
}

function checkWords(name: string, value: unknown = []): string[] {
  const words = [value].flat().map((word) => (typeof word === "string" ? word.normalize().trim() : ""));
  if (words.includes("")) throw badOption(name, "a word, or a list of words", value);
  return words;
}

function checkSeparator(value: unknown): string {
  if (typeof value === "string" && /^[^"\r\n]+$/.test(value)) return value;
  throw badOption("separator", "text without a quote or a line break", value);
}

function checkSplit(value: unknown): string {
  if (typeof value === "string" && value !== "") return value;
  throw badOption("split", "the text between items", value);
}

function checkMarks(value: object): Map<string, number> {
  const marks = Object.entries(value ?? {}).map(
    ([word, bit]) => [word.normalize().trim().toLowerCase(), bit] as const,
  );
  // What reads as a number keeps its value.
  const fits = ([word, bit]: readonly [string, number]): boolean =>
    word !== "" && (bit === 0 || bit === 1) && [Number.NaN, bit].includes(numberIn(word));
  if (marks.every(fits) && marks.some(([, bit]) => bit === 1)) return new Map(marks);
  throw badOption(
    "marks",
    "words that are no numbers, each with 0 or 1, and some with 1",
    marks.map((mark) => mark.join("=")).join(),
  );
}

function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw badOption("encoding", "the name of an encoding, such as utf-8, windows-1252 or utf-16le", label);
  }
}
