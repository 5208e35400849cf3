import { badInput } from "../../errors.js";
import { quote } from "../checks.js";
import { numberIn } from "../table/cells.js";
import { laterHalf } from "../table/head.js";
import { ItemCells } from "../table/item-cells.js";
import type { Line, Reading, Table } from "../table/reading.js";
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
  const fits = (words: string[]): boolean =>
    /^[\d.,:e+-]+$/i.test(words[0]) && featuresOf(words).every((word) => /^\d+:[\d.e+-]+$/i.test(word));
  // The first line may give the table's size.
  return laterHalf(lines).every(fits) && lines.some((words) => fits(words) && featuresOf(words).length > 1);
}

/** The indices are labels, as items are. A sample's own label is no part of its data. */
export async function readLibsvm(reading: Reading, lines: Lines): Promise<Table> {
  const cells = new ItemCells(reading, true);
  let rows = 0;
  for await (const group of lines) {
    for (const line of group) {
      const words = wordsOf(line);
      if (words.length === 0) continue;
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
  return { samples: await cells.finish(rows) };
}
