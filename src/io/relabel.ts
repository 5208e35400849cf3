import { badInput } from "../errors.js";
import { counted } from "../format.js";
import type { Samples } from "../matrix/samples.js";
import { badOption } from "../options.js";
import { quote } from "./checks.js";
import type { ReadOptions } from "./read-options.js";
import { openSource } from "./source.js";
import { isWhole } from "./table/cells.js";
import { distinctLabels } from "./table/labels.js";
import type { Reading } from "./table/reading.js";
import { readLabelFile } from "./text/label-file.js";

/** The samples with the names of the `labels` option. */
export async function relabelled(
  reading: Reading,
  samples: Samples,
  given: NonNullable<ReadOptions["labels"]>,
  signal?: AbortSignal,
): Promise<Samples> {
  const { source, names } = await namesIn(reading, given, signal);
  const labels = await distinctLabels({ ...reading, name: source }, names);
  if (samples.listed)
    return { ...samples, labels: labelsOfItems(reading, samples.labels ?? [], labels, source) };
  if (labels.length === samples.columns) return { ...samples, labels };
  const flag = reading.transpose ? "leave out --transpose" : "use --transpose";
  const hint =
    labels.length === samples.rows
      ? `; if they name its ${samples.rows} rows, ${flag}`
      : labels.length === samples.columns + 1
        ? `; if ${quote(labels[0])} is a heading, take it out`
        : "";
  throw badInput(
    source,
    `has ${counted(labels.length, "name")}, but ${samples.name} has ${counted(samples.columns, "column")}${hint}`,
  );
}

async function namesIn(
  reading: Reading,
  given: NonNullable<ReadOptions["labels"]>,
  signal?: AbortSignal,
): Promise<{ source: string; names: readonly string[] }> {
  if (Array.isArray(given)) {
    if (given.some((label) => typeof label !== "string"))
      throw badOption("labels", "an array of strings", given);
    return { source: "labels", names: given };
  }
  const input = await openSource(
    reading.job,
    given as Exclude<typeof given, readonly string[]>,
    "labels",
    signal,
  );
  return { source: input.name, names: await readLabelFile(input, reading) };
}

/** Numbered items are the places of their names. Where they start is plain only if the last name is needed. */
function labelsOfItems(
  { name, doubt, firstItem }: Reading,
  items: readonly string[],
  labels: readonly string[],
  source: string,
): string[] {
  const first = firstItem ?? (items[0] === "0" ? 0 : 1);
  const named = items.map((item) => {
    const label = isWhole(item) && String(Number(item)) === item ? labels[Number(item) - first] : undefined;
    if (label !== undefined) return label;
    const names = `the names of ${source} are for the numbers ${first} to ${labels.length - 1 + first}`;
    throw badInput(name, `has the item ${JSON.stringify(item)}, but ${names}`);
  });
  if (firstItem === undefined && Number(items.at(-1)) - first < labels.length - 1)
    doubt(
      `has items from ${items[0]} to ${items.at(-1)}, and ${source} has ${counted(labels.length, "name")}; if the first, ${quote(labels[0])}, is a heading, take it out, and if it is item 0, use --first-item 0`,
      "--first-item 1",
    );
  return named;
}
