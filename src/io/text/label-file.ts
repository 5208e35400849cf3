import { badInput } from "../../errors.js";
import type { Input } from "../source.js";
import { linesOf } from "./lines.js";

/** A name on each line. A 10x features file has an id, the gene's name and perhaps more, with tabs between. */
export async function readLabelFile(input: Input, encoding: string): Promise<string[]> {
  if (input.format !== "text") throw badInput(input.name, "is not text; expected a name on each line");
  const names: string[] = [];
  for await (const group of linesOf(input, encoding)) {
    for (const { text } of group) {
      const [first, second] = text.split("\t", 2).map((field) => field.trim());
      names.push(second || first);
    }
  }
  return names;
}
