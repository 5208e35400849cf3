import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { numberIn } from "../table/cells.js";
import { EmptyLines } from "../table/empty-lines.js";
import { laterHalf } from "../table/head.js";
import { ItemCells } from "../table/item-cells.js";
import type { End, Line, Reading, Table } from "../table/reading.js";
import type { Lines } from "./lines.js";

/*
 *   label [qid:3] index:value index:value … [# a comment]
 *
 * A sample with several labels has commas between them, and one with none has no label.
 */
function wordsOf({ text }: Line): string[] {
  return text.replace(/#.*/, "").trim().split(/\s+/).filter(Boolean);
}

function featuresOf(words: readonly string[]): string[] {
  return words.slice(words[0].includes(":") ? 0 : 1).filter((word) => !word.startsWith("qid:"));
}

export function looksLikeLibsvm(head: readonly Line[]): boolean {
  const lines = head.map(wordsOf).filter((words) => words.length > 0);
  const fits = (words: string[]): boolean => featuresOf(words).every((word) => /^\d+:[\d.e+-]+$/i.test(word));
  // The first line may give the table's size.
  return laterHalf(lines).every(fits) && lines.some((words) => fits(words) && featuresOf(words).length > 1);
}

/** The indices are labels, as items are. A sample's own label is no part of its data. */
export async function readLibsvm(
  reading: Reading,
  head: readonly Line[],
  lines: Lines,
  end: End,
): Promise<Table> {
  const body = head.filter((line) => wordsOf(line).length > 0);
  const sizes = /^\d+ \d+(?: \d+)?$/.test(body[0]?.text) ? body.shift() : undefined;
  if (sizes) reading.warn(`line ${sizes.number}, ${quote(sizes.text)}, is skipped as the table's size`);
  if (body.length === 0) throw badInput(reading.name, "has no samples");
  // Where samples may have several labels or none, one with no labels and no features is an empty line.
  const empty = new EmptyLines(
    reading,
    { body },
    body.some((line) => /[,:]/.test(wordsOf(line)[0])),
  );
  const cells = new ItemCells(reading, true);
  let rows = 0;
  for await (const group of lines) {
    for (const line of group) {
      const words = wordsOf(line);
      if (words.length === 0 || line === sizes) continue;
      rows += empty.above(line);
      for (const word of featuresOf(words)) {
        const [, index, text = ""] = /^(\d+):(.+)$/.exec(word) ?? [];
        const value = Math.fround(numberIn(text));
        if (!Number.isFinite(value))
          throw badInput(
            reading.name,
            `line ${line.number} has ${quote(word)}; expected index:value, with a finite value`,
          );
        cells.add(rows, index, value);
      }
      rows++;
    }
    await cells.pause();
  }
  rows += empty.finish(end);
  return { samples: await cells.finish(rows, true) };
}
