import { badInput } from "../../errors.js";
import type { Input } from "../source.js";
import { shown } from "../table/body.js";
import { numberIn } from "../table/cells.js";
import { FEW, isDistinct } from "../table/head.js";
import type { Line, Reading } from "../table/reading.js";
import { linesOf } from "./lines.js";

/** A name with a count or an index before it or after it. */
const NUMBERED = [/^\d+[\s,;:]+(\S.*)$/, /^(.*[^\s,;:])[\s,;:]+\d+(?:\.\d+)?$/];

/** A name on each line. A 10x features file has an id, the gene's name and perhaps more, with tabs between. */
export async function readLabelFile(input: Input, { encoding, asIs }: Reading): Promise<string[]> {
  if (input.format !== "text") throw badInput(input.name, "is not text; expected a name on each line");
  const lines: Line[] = [];
  for await (const group of linesOf(input, encoding)) for (const line of group) lines.push(line);
  const names = lines.map(({ text }) => {
    const [first, second] = text.split("\t", 2).map((field) => field.trim());
    return second && Number.isNaN(numberIn(second)) ? second : first;
  });
  // In "item 1" and "item 2", the number is what tells the names apart. The first line may be a heading.
  const hasNumbers = NUMBERED.some((pattern) => {
    const stems = names.slice(1).map((name) => pattern.exec(name)?.[1] ?? "");
    return stems.length >= FEW - 1 && !stems.includes("") && isDistinct(stems);
  });
  if (hasNumbers && !asIs)
    throw badInput(
      input.name,
      `${shown(lines[1])} has a number beside its name; if that is no part of the name, take it out; otherwise use --as-is`,
    );
  return names;
}
