/** A line of CSV. A string stays text in a spreadsheet, even one such as `=1+1`, and a number stays a number. */
export type CsvRow = readonly (string | number)[];

/** CSV for these rows, each ended by a line feed. `quoteText` marks strings such as "12" as text, too. */
export async function toCsv(rows: readonly CsvRow[], quoteText = false): Promise<string> {
  const { stringify } = await import("csv-stringify/sync");
  return stringify(rows as CsvRow[], { quoted_string: quoteText, cast: { string: escapeFormula } });
}

// The library's own option for this would also turn negative numbers into text.
const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

/** Takes off the apostrophe that `toCsv` puts before a formula, so that names survive a round trip. */
export function unescapeFormula(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

/** The shortest decimal that reads back as this 32-bit float: 0.1 rather than 0.10000000149011612. */
export function shortFloat(value: number): number {
  if (Number.isInteger(value)) return value;
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}
