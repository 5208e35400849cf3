import { quote } from "../checks.js";
import { numberIn } from "../table/cells.js";
import { commonest, FEW, laterHalf } from "../table/head.js";
import type { Line, Reading } from "../table/reading.js";

/** Rarest within names and numbers first. */
const SEPARATORS = ["\t", ";", "|", ","];

/** What stands between the fields of these first lines. A space stands for any run of spaces and tabs. */
export function findSeparator(reading: Reading, head: readonly Line[]): string {
  warnOfColons(reading, head);
  const ragged = reading.layout === "baskets";
  const all = head.map(({ text }) =>
    text.replace(/"[^"]*"/g, "q").replace(/\t+$/, (end) => (/[,;|]/.test(text) ? "" : end)),
  );
  // Many baskets hold no separator at all.
  const texts = ragged ? all : laterHalf(all);
  const linesWith = (mark: string): number => texts.filter((text) => text.includes(mark)).length;
  const spaced = texts.filter((text) => /\S +\S/.test(text)).length;
  const present = SEPARATORS.filter((mark) => linesWith(mark) > 0);
  const splitsCells = (mark: string): boolean =>
    mark === reading.split &&
    (present.length > 1 || (!ragged && spaced > 0 && evenLines(texts, mark) < texts.length));
  const marks = present.filter((mark) => !splitsCells(mark));
  const most = Math.max(0, ...marks.map(linesWith));
  // Names hold spaces far more often than anything else, so spaces win only by a wide margin.
  if (most === 0 || 4 * most < spaced) return spaceOrNone(reading, head, texts);
  const rivals = marks.filter((mark) => 2 * linesWith(mark) > most);
  if (rivals.length === 1 || rivals[0] === "\t") return rivals[0];

  const isValue = (cell: string): boolean => cell === "" || !Number.isNaN(numberIn(cell.replace(",", ".")));
  const givesNumbers = (mark: string): boolean =>
    texts.every((text) =>
      text
        .split(mark)
        .slice(1)
        .every((cell) => isValue(cell.trim())),
    );
  const numeric = reading.layout === "matrix" ? rivals.find(givesNumbers) : undefined;
  if (numeric !== undefined) return numeric;
  // The right mark cuts a table, header and all, into even lines, and baskets into few distinct items.
  const scores = rivals.map((mark) =>
    ragged ? -new Set(texts.flatMap((text) => text.split(mark))).size : evenLines(all, mark),
  );
  const [best, ...tied] = rivals.filter((_, i) => scores[i] === Math.max(...scores));
  const other = ragged ? rivals.find((mark) => mark !== best) : tied[0];
  if (other !== undefined) {
    const { number, text } =
      head.find((line) => line.text.includes(other) && line.text.includes(best)) ?? head[0];
    reading.warn(
      `line ${number}, ${quote(text)}, is split at ${quote(best)} and not at ${quote(other)}; --separator says which is right`,
    );
  }
  return best;
}

/** Lines such as `ann: jam, tea` have two separators, and the first is not one that is looked for. */
function warnOfColons({ layout, warn }: Reading, head: readonly Line[]): void {
  const isKeyed = ({ text }: Line): boolean => /^[^\t,;|:"]+:(?: [^:]*)?$/.test(text);
  if (layout === "matrix" || head.length < FEW || !head.every(isKeyed)) return;
  const split = SEPARATORS.find((mark) => head.some(({ text }) => text.includes(mark))) ?? " ";
  warn(
    `line ${head[0].number}, ${quote(head[0].text)}, is not split at its colon; if the sample's name ends there, use --layout pairs --separator ":" --split ${quote(split)}`,
  );
}

/** How many lines have the mark as often as is usual. */
function evenLines(texts: readonly string[], mark: string): number {
  const counts = texts.map((text) => text.split(mark).length - 1);
  const usual = commonest(counts.filter(Boolean));
  return counts.filter((count) => count === usual).length;
}

function spaceOrNone({ warn, split }: Reading, head: readonly Line[], texts: readonly string[]): string {
  const mark = ["::", ":", "~", "^", "\x01"].find(
    (mark) => mark !== split && texts.length > 1 && evenLines(texts, mark) === texts.length,
  );
  if (mark !== undefined && texts.every((text) => !/\S\s+\S/.test(text))) {
    const { number, text } = head.find((line) => line.text.includes(mark)) as Line;
    warn(
      `line ${number}, ${quote(text)}, is read as one field; if it has several, use --separator ${quote(mark)}`,
    );
  }
  return " ";
}
