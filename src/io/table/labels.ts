import type { NameList } from "../../matrix/samples.js";
import { quote } from "../checks.js";
import { isNoItem, isWhole } from "./cells.js";
import { NAMES_PER_STEP, Names } from "./names.js";
import type { Reading } from "./reading.js";

type Context = Pick<Reading, "job" | "name" | "warn">;

/** Columns are matched by name, so a name that comes again gets a number, as repeated genes do in Scanpy. */
export async function distinctLabels(reading: Context, names: NameList): Promise<string[]> {
  const [taken, seen] = [new Names(reading), new Names(reading)];
  const labels: string[] = [];
  for (let i = 0; i < names.length; i++) {
    if (i % NAMES_PER_STEP === 0) await taken.pause();
    labels.push(names.at(i) as string);
    taken.add(labels[i]);
  }
  if (taken.size === labels.length) return labels;
  let example: string | undefined;
  for (const [i, name] of labels.entries()) {
    if (i % NAMES_PER_STEP === 0) await seen.pause();
    if (seen.uses(name) > 0) {
      while (taken.uses(`${name}-${seen.uses(name)}`) > 0) seen.add(name);
      labels[i] = `${name}-${seen.uses(name)}`;
      taken.add(labels[i]);
      example ??= `the second ${quote(name)} is called ${quote(labels[i])}`;
    }
    seen.add(name);
  }
  reading.warn(`some columns share a name, and are told apart by a number: ${example}`);
  return labels;
}

/** The items as labels, with a warning of any that seem to be a slip. */
export async function itemLabels(reading: Context, items: NameList): Promise<string[]> {
  const labels: string[] = [];
  const plain = new Names(reading);
  /** Per plain form, the first item that has it. */
  const firsts: number[] = [];
  let twins: string | undefined;
  for (let i = 0; i < items.length; i++) {
    if (i % NAMES_PER_STEP === 0) await plain.pause();
    const item = items.at(i) as string;
    labels.push(item);
    if (isNoItem(item))
      reading.warn(`${quote(item)} is read as an item; if it stands for none, use --empty-as-zero`);
    if (twins !== undefined || isWhole(item)) continue;
    const id = plain.add(item.normalize("NFKC").toLowerCase().replace(/\.$/, ""));
    if (id < firsts.length) twins = `${quote(labels[firsts[id]])} and ${quote(item)}`;
    else firsts.push(i);
  }
  if (twins !== undefined) reading.warn(`${twins} look alike, but are read as different items`);
  return labels;
}
