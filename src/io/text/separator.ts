import { quote } from "../checks.js";
import { shown } from "../table/body.js";
import { commonest, FEW, laterHalf } from "../table/head.js";
import type { Line, Reading } from "../table/reading.js";

/** Rarest within names and numbers first. */
const SEPARATORS = ["\t", ";", "|", ","];

/** What stands between the fields of these first lines. A space stands for any run of spaces and tabs. */
export function findSeparator(reading: Reading, head: readonly Line[]): string {
  doubtColons(reading, head);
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
  // The right mark cuts a table, header and all, into even lines, and baskets into few distinct items.
  const scores = rivals.map((mark) =>
    ragged ? -new Set(texts.flatMap((text) => text.split(mark))).size : evenLines(all, mark),
  );
  const [best, ...tied] = rivals.filter((_, i) => scores[i] === Math.max(...scores));
  const other = ragged ? rivals.find((mark) => mark !== best) : tied[0];
  // In a matrix, the wrong one leaves cells that are no numbers. Semicolons go with decimal commas.
  if (reading.layout === "matrix") return best === ";" ? best : (tied.at(-1) ?? best);
  if (other !== undefined) {
    const line = head.find(({ text }) => text.includes(other) && text.includes(best)) ?? head[0];
    reading.doubt(
      `${shown(line)} has two separators; if fields end at ${quote(other)}, use --separator ${quote(other)}`,
      `--separator ${quote(best)}`,
    );
  }
  return best;
}

/** Lines such as `ann: jam, tea` have two separators, and the first is not one that is looked for. */
function doubtColons({ layout, doubt }: Reading, head: readonly Line[]): void {
  const keyed = layout === "baskets" ? /^[^\t,;|:="]+([:=])[^:=]*$/ : /^[^\t,;|:"]+(:)(?: [^:]*)?$/;
  if (layout === "matrix" || head.length < FEW || !head.every(({ text }) => keyed.test(text))) return;
  const colon = quote(keyed.exec(head[0].text)?.[1] as string);
  const split = [...SEPARATORS, " "].find((mark) => head.some(({ text }) => text.includes(mark))) ?? ",";
  doubt(
    `${shown(head[0])} has ${colon} after its first name; if the sample's name ends there, use --layout pairs --separator ${colon} --split ${quote(split)}`,
  );
}

/** How many lines have the mark as often as is usual. */
function evenLines(texts: readonly string[], mark: string): number {
  const counts = texts.map((text) => text.split(mark).length - 1);
  const usual = commonest(counts.filter(Boolean));
  return counts.filter((count) => count === usual).length;
}

function spaceOrNone({ doubt, split }: Reading, head: readonly Line[], texts: readonly string[]): string {
  const mark = ["::", ":", "~", "^", "\x01"].find(
    (mark) => mark !== split && texts.length > 1 && evenLines(texts, mark) === texts.length,
  );
  if (mark !== undefined && texts.every((text) => !/\S\s+\S/.test(text))) {
    const line = head.find(({ text }) => text.includes(mark)) as Line;
    doubt(`${shown(line)} is a single field; if it has several, use --separator ${quote(mark)}`);
  }
  return " ";
}
