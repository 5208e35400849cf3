import { badInput } from "../../errors.js";
import { type Line, type Lines, peek } from "./lines.js";

/** A line of a table. Its fields have no quotes or spaces around them, and at least one is not empty. */
export interface Row extends Line {
  readonly fields: readonly string[];
}

export interface Rows {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
  /** The first rows, which `all` repeats. */
  readonly head: readonly Row[];
  readonly all: AsyncGenerator<readonly Row[]>;
}

/** A space must follow the mark, since `#tag` and `%fat` are names. Excel's `sep=;` is no data either. */
const COMMENT = /^\s*(?:[#%]+(?:\s|$)|sep=.$)/;
/** Rarest within names and numbers first. */
const SEPARATORS = ["\t", ";", "|", ","];
/** A quoted name may hold line breaks, but one that runs on for this many lines lacks its closing quote. */
const MAX_QUOTED_LINES = 20;

/** @param ragged whether rows differ in length, so that many lines may hold no separator at all */
export async function rowsOf(name: string, lines: Lines, ragged: boolean): Promise<Rows> {
  const { head, all } = await peek(records(name, lines));
  // The later lines of a table are past any title.
  const separator = findSeparator(ragged ? head : head.slice(Math.floor(head.length / 2)));
  async function* split(): AsyncGenerator<Row[]> {
    for await (const group of all) yield await splitLines(name, group, separator);
  }
  return { separator, ...(await peek(split())) };
}

function findSeparator(lines: readonly Line[]): string {
  const texts = lines.map(({ text }) =>
    text.replace(/"[^"]*"/g, "q").replace(/\t+$/, (end) => (/[,;|]/.test(text) ? "" : end)),
  );
  const linesWith = (mark: string): number => texts.filter((text) => text.includes(mark)).length;
  const counts = SEPARATORS.map(linesWith);
  const most = Math.max(...counts);
  // Names hold spaces far more often than anything else, so spaces win only by a wide margin.
  if (most === 0 || 4 * most < texts.filter((text) => /\S +\S/.test(text)).length) return " ";
  return SEPARATORS[counts.findIndex((count) => 2 * count > most)];
}

/** Drops comments, and joins the lines of a quoted field. */
async function* records(name: string, lines: Lines): Lines {
  let open: Line | undefined;
  const unclosed = ({ number }: Line): Error =>
    badInput(name, `line ${number} opens a quote that is never closed`);
  for await (const group of lines) {
    const whole: Line[] = [];
    for (const next of group) {
      if (open === undefined && COMMENT.test(next.text)) continue;
      if (open && next.number - open.number > MAX_QUOTED_LINES) throw unclosed(open);
      const line: Line = open ? { number: open.number, text: `${open.text}\n${next.text}` } : next;
      open = endsInQuotes(line.text) ? line : undefined;
      if (open === undefined) whole.push(line);
    }
    yield whole;
  }
  if (open) throw unclosed(open);
}

/** A quote opens a field only at the field's start: the one in `12" pizza` is part of a name. */
function endsInQuotes(text: string): boolean {
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
    if (at > 0 && !/[\s,;|]/.test(text[at - 1])) continue;
    for (at = text.indexOf('"', at + 1); at >= 0 && text[at + 1] === '"'; ) at = text.indexOf('"', at + 2);
    if (at < 0) return true;
  }
  return false;
}

/** Only lines with quotes need the CSV parser. The others split several times faster without it. */
async function splitLines(name: string, lines: readonly Line[], separator: string): Promise<Row[]> {
  const quoted = lines.filter(({ text }) => text.includes('"'));
  const parsed = quoted.length > 0 ? await parseQuoted(name, quoted, separator) : [];
  const rows: Row[] = [];
  let next = 0;
  for (const line of lines) {
    const { number, text } = line;
    const fields = line === quoted[next] ? parsed[next++] : splitPlain(text, separator);
    if (fields.some((field) => field !== "")) rows.push({ number, text, fields });
  }
  return rows;
}

function splitPlain(text: string, separator: string): string[] {
  if (separator === " ") return /\s\s|[^\S ]/.test(text) ? text.trim().split(/\s+/) : text.trim().split(" ");
  const fields = text.split(separator);
  return /\s/.test(text) ? fields.map((field) => field.trim()) : fields;
}

async function parseQuoted(name: string, lines: readonly Line[], separator: string): Promise<string[][]> {
  const { parse } = await import("csv-parse/sync");
  const spaced = separator === " ";
  const options = {
    delimiter: spaced ? [" ", "\t"] : separator,
    record_delimiter: "\0",
    relax_column_count: true,
    relax_quotes: true,
    trim: !spaced && separator !== "\t",
  };
  const attempt = (part: readonly Line[]): string[][] | undefined => {
    try {
      const parsed: string[][] = parse(part.map(({ text }) => text).join("\0"), options);
      return parsed.length === part.length ? parsed : undefined;
    } catch {
      return undefined;
    }
  };
  const parsed = attempt(lines);
  if (parsed === undefined) {
    const { number } = lines.find((line) => attempt([line]) === undefined) ?? lines[0];
    throw badInput(name, `line ${number} has a quote in the wrong place`);
  }
  return parsed.map((fields) =>
    fields.map((field) => field.trim()).filter((field) => !spaced || field !== ""),
  );
}
