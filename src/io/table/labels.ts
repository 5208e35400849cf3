import type { NameList } from "../../matrix/samples.js";
import { quote } from "../checks.js";
import { NAMES_PER_STEP, Names } from "./names.js";
import type { Reading } from "./reading.js";

/** Columns are matched by name, so a name that comes again gets a number, as repeated genes do in Scanpy. */
export async function distinctLabels(reading: Reading, names: NameList): Promise<string[]> {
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
