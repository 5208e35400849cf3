import type { Job } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { isWhole } from "./cells.js";

/** The most that a `Map` holds. */
const MAX_NAMES = 2 ** 24;
/** Names compared between two pauses. */
const NAMES_PER_STEP = 2 ** 12;

/** Numbers the distinct names of a file as they come, and puts them in order at the end. */
export class Names {
  readonly #ids = new Map<string, number>();
  readonly #uses: number[] = [];

  constructor(private readonly file: string) {}

  get size(): number {
    return this.#ids.size;
  }

  add(name: string): number {
    let id = this.#ids.get(name);
    if (id === undefined) {
      id = this.size;
      if (id === MAX_NAMES) {
        throw new CofireError(
          "TOO_LARGE",
          `${this.file}: has more distinct names than the limit, ${MAX_NAMES}`,
        );
      }
      this.#ids.set(name, id);
      this.#uses.push(0);
    }
    this.#uses[id]++;
    return id;
  }

  uses(name: string): number {
    return this.#uses[this.#ids.get(name) ?? -1] ?? 0;
  }

  /** The names in order, so that the order of lines does not matter, and each id's place among them. */
  async sorted(job: Job): Promise<{ names: string[]; places: Int32Array }> {
    const names = [...this.#ids.keys()];
    const values = new Float64Array(names.length);
    const compare = (a: number, b: number): number => values[a] - values[b] || (names[a] < names[b] ? -1 : 1);
    // A merge sort, which can pause. Whole numbers come first, by value.
    const runs: Int32Array[] = [];
    for (const { start, end } of ranges(names.length, NAMES_PER_STEP)) {
      await job.pause();
      for (let id = start; id < end; id++) values[id] = isWhole(names[id]) ? Number(names[id]) : Infinity;
      runs.push(Int32Array.from({ length: end - start }, (_, i) => start + i).sort(compare));
    }
    while (runs.length > 1) runs.push(await merge(job, runs.splice(0, 2), compare));
    const [order = new Int32Array(0)] = runs;
    const places = new Int32Array(names.length);
    for (let place = 0; place < order.length; place++) places[order[place]] = place;
    return { names: names.map((_, place) => names[order[place]]), places };
  }
}

/** Two names that differ only in letter case, the form of their letters or a final period, if there are any. */
export async function findLookalikes(
  job: Job,
  names: readonly string[],
): Promise<[string, string] | undefined> {
  const seen = new Map<string, string>();
  for (const [i, name] of names.entries()) {
    if (i % NAMES_PER_STEP === 0) await job.pause();
    if (isWhole(name)) continue;
    const plain = name.normalize("NFKC").toLowerCase().replace(/\.$/, "");
    const twin = seen.get(plain);
    if (twin !== undefined) return [twin, name];
    seen.set(plain, name);
  }
  return undefined;
}

async function merge(
  job: Job,
  [a, b]: Int32Array[],
  compare: (a: number, b: number) => number,
): Promise<Int32Array> {
  const merged = new Int32Array(a.length + b.length);
  for (let i = 0, j = 0, length = 0; length < merged.length; length++) {
    if (length % NAMES_PER_STEP === 0) await job.pause();
    merged[length] = j === b.length || (i < a.length && compare(a[i], b[j]) < 0) ? a[i++] : b[j++];
  }
  return merged;
}
