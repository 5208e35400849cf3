import { CsvError, type Options, parse } from "csv-parse/sync";
import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { isIgnored, shown } from "../table/body.js";
import { isName } from "../table/cells.js";
import { peek, widthOf } from "../table/head.js";
import type { End, Line, Reading, Row, Rows } from "../table/reading.js";
import type { Lines } from "./lines.js";
import { findSeparator } from "./separator.js";

/** A space must follow the mark, since `#tag` and `%fat` are names. `#version: 2` and PowerShell's `#TYPE` are none. */
const COMMENT = /^\s*(?:[#%]+(?:\s|$)|#+\w[\w -]*[:=]|#TYPE )/;
/** Excel's way to name the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*$/i;
/** What a database's shell or Markdown draws around a table: lines of dashes, a fence, and a count of the rows. */
const ORNAMENT = /^(?:[-+|:,;\s]+$(?<=--.*)|```\w*$|\(\d+ rows?(?: affected)?\)\s*$)/;
/** A quoted name may hold line breaks, but one that runs on for this many lines lacks its closing quote. */
const MAX_QUOTED_LINES = 20;
/** Of more comments than this before a table, only the last is looked at. */
const COMMENTS_KEPT = 200;

export function isComment({ text }: Line): boolean {
  return COMMENT.test(text) || SEPARATOR_LINE.test(text) || ORNAMENT.test(text);
}

/** Text as the rows of a table. Comments and rows with nothing in them are left out. */
export async function rowsOf(reading: Reading, lines: Lines, end: End): Promise<Rows> {
  const { preamble, rest } = await takeComments(lines);
  const { head, all } = await peek(rest);
  const declared = preamble.map(({ text }) => SEPARATOR_LINE.exec(text)?.[1]).find(Boolean);
  const separator =
    reading.separator ??
    declared ??
    findSeparator(
      reading,
      head.filter((line) => !isComment(line)),
    );
  // A comment before the table holds no data, unless it is made of the table's own names.
  const names = new Set(
    reading.layout === "matrix" ? [] : head.flatMap(({ text }) => splitPlain(text, separator)),
  );
  const suspects = preamble.filter(({ text }) => {
    const fields = splitPlain(text, separator).filter(Boolean);
    return COMMENT.test(text) && fields.length > 1 && fields.slice(1).every((field) => names.has(field));
  });
  async function* table(): Lines {
    yield suspects;
    yield* all;
  }
  const rows = await peek(splitLines(reading, table(), separator, end));
  // PowerShell always writes a header below its #TYPE.
  if (reading.header !== false && rows.head.length > 1 && preamble[0]?.text.startsWith("#TYPE "))
    return { separator, end, ...rows, header: rows.head[0], head: rows.head.slice(1) };
  const last = preamble.findLast(({ text }) => /^\s*[#%]+\s/.test(text));
  return {
    separator,
    end,
    ...rows,
    comment: last && rows.head[0] && commentedHeader(last, rows.head[0], separator),
  };
}

/** Takes off the comments that a text begins with, however many. */
async function takeComments(lines: Lines): Promise<{ preamble: Line[]; rest: Lines }> {
  const preamble: Line[] = [];
  let first: readonly Line[] = [];
  while (first.length === 0) {
    const { done, value } = await lines.next();
    if (done) break;
    let at = 0;
    for (; at < value.length && isComment(value[at]); at++)
      preamble[Math.min(COMMENTS_KEPT, preamble.length)] = value[at];
    first = value.slice(at);
  }
  async function* rest(): Lines {
    yield first;
    yield* lines;
  }
  return { preamble, rest: rest() };
}

/** NumPy writes a header behind "# ", and a heading may also begin that way, as "# of visits" does. */
function commentedHeader(line: Line, first: Row, separator: string): Row | undefined {
  const [mark] = /[#%]+ */.exec(line.text) as RegExpExecArray;
  const bare = line.text.trimStart().slice(mark.length);
  const texts = separator !== " " && bare.includes(separator + mark[0]) ? [line.text] : [bare, line.text];
  return texts
    .map((text) => ({ ...line, fields: records([{ ...line, text }], separator).rows[0]?.fields ?? [] }))
    .find((row) => widthOf(row) >= widthOf(first) && widthOf(row) <= first.fields.length);
}

async function* splitLines(
  reading: Reading,
  lines: Lines,
  separator: string,
  end: End,
): AsyncGenerator<Row[]> {
  const { name, layout } = reading;
  /** Lines that are not split yet, or that lie within a quote that is still open. */
  let waiting: Line[] = [];
  let rows: Row[] = [];
  let gap = 0;
  let width: number | undefined;
  const unclosed = ({ number }: Line): Error =>
    badInput(name, `line ${number} opens a quote that is never closed`);
  const flush = (): void => {
    const { rows: found, rest, fault } = records(waiting, separator);
    for (const row of found) {
      if (row.text.includes("\n") && row.text.split("\n").length > MAX_QUOTED_LINES + 1) throw unclosed(row);
      // `""` is how CSV writes a row that is there and has nothing in it.
      if (row.fields.some(Boolean) || (layout === "baskets" && row.text === '""')) {
        rows.push(gap === 0 ? row : { ...row, gap: row.gap + gap });
        gap = 0;
        width = row.fields.length;
      } else gap += row.gap + 1;
    }
    if (fault) throw badInput(name, `line ${rest[0].number} has a quote in the wrong place`);
    if (rest.length > MAX_QUOTED_LINES) throw unclosed(rest[0]);
    waiting = rest;
  };
  for await (const group of lines) {
    for (const line of group) {
      const comment = isComment(line);
      if (comment) flush();
      if (!comment || waiting.length > 0 || isRow(reading, line, separator, width)) waiting.push(line);
    }
    flush();
    yield rows;
    rows = [];
  }
  if (waiting.length > 0) throw unclosed(waiting[0]);
  end.gap += gap;
}

/** Whether a line that begins as a comment is a row all the same, which is in doubt if it would make a valid one. */
function isRow(reading: Reading, line: Line, separator: string, width?: number): boolean {
  const fields = splitPlain(line.text, separator);
  if (!COMMENT.test(line.text) || isIgnored(reading, { fields })) return false;
  const fits =
    fields.length === (width ?? fields.length) &&
    !(reading.layout === "matrix" && fields.slice(1).every(isName));
  if (!fits && reading.layout !== "baskets") return false;
  const [mark] = /[#%]+\w*/.exec(line.text) as RegExpExecArray;
  reading.doubt(`${shown(line)} could be data; if it is a comment, use --ignore-row ${quote(mark)}`);
  return true;
}

/** The whole records of these lines, and the `rest`, which begins with an open quote or a `fault`. */
function records(lines: Line[], separator: string): { rows: Row[]; rest: Line[]; fault?: boolean } {
  const spaced = separator === " ";
  // Text without a quote has no CSV in it, and `split` takes a twelfth of the time on a matrix, or less.
  if (!lines.some(({ text }) => text.includes('"'))) {
    const rows = lines.map(({ number, text, gap }) => ({
      number,
      text,
      gap,
      fields: splitPlain(text, separator),
    }));
    return { rows, rest: [] };
  }
  const { parsed, error } = parseWhole(lines.map(({ text }) => text).join("\n"), {
    delimiter: spaced ? [" ", "\t"] : separator,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    trim: !/\s/.test(separator),
  });
  let next = 0;
  const rows = parsed.map((record) => {
    const { number, gap } = lines[next];
    let text = lines[next++].text;
    if (parsed.length < lines.length)
      for (let breaks = record.join().split("\n").length - 1; breaks > 0; breaks--)
        text += `\n${lines[next++].text}`;
    const fields = record.map((field) => field.trim());
    return { number, text, gap, fields: spaced ? fields.filter(Boolean) : fields };
  });
  return { rows, rest: lines.slice(next), fault: error && error.code !== "CSV_QUOTE_NOT_CLOSED" };
}

/** The records up to the first error. */
function parseWhole(text: string, options: Options): { parsed: string[][]; error?: CsvError } {
  try {
    return { parsed: parse(text, options) };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const to = Number(error.records);
    return { parsed: to > 0 ? parse(text, { ...options, to }) : [], error };
  }
}

function splitPlain(text: string, separator: string): string[] {
  if (separator === " ") return /\s\s|[^\S ]/.test(text) ? text.trim().split(/\s+/) : text.trim().split(" ");
  const fields = text.split(separator);
  return /\s/.test(text) ? fields.map((field) => field.trim()) : fields;
}
