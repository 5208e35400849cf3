import type { Job } from "../../engine/job.js";
import { ranges } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { fold } from "../../matrix/fold.js";
import type { NameList } from "../../matrix/samples.js";
import { quote } from "../checks.js";
import { isWhole } from "./cells.js";
import type { Reading } from "./reading.js";
import { hashOf, Texts, withRoom } from "./texts.js";

/** The most that a `Map` holds, and later steps look names up in one. */
const MAX_NAMES = 2 ** 24;
/** Names handled between two pauses. */
export const NAMES_PER_STEP: number = 2 ** 12;
/** A name's slots, hash and count, with the shorter arrays that they replaced, and its part in the sort. */
const BYTES_PER_NAME = 64;

/** Names in order, and each id's place among them. */
export interface Sorted {
  readonly names: NameList;
  readonly places: Int32Array;
}

/** Numbers the distinct names of a file as they come, and puts them in order at the end. */
export class Names {
  readonly #texts = new Texts();
  /** An open-addressed table of id + 1. A `Map` of a million names stalls the thread each time that it grows. */
  #slots = new Int32Array(16);
  #hashes = new Int32Array(16);
  #uses = new Uint32Array(16);

  constructor(private readonly reading: Pick<Reading, "job" | "name" | "doubt" | "asIs" | "foldNames">) {}

  get size(): number {
    return this.#texts.length;
  }

  get bytes(): number {
    return this.#texts.bytes + BYTES_PER_NAME * this.size;
  }

  add(name: string): number {
    const hash = hashOf(name);
    const slot = this.#slotOf(name, hash);
    const id = this.#slots[slot] === 0 ? this.#insert(name, hash, slot) : this.#slots[slot] - 1;
    this.#uses[id]++;
    return id;
  }

  uses(name: string): number {
    const entry = this.#slots[this.#slotOf(name, hashOf(name))];
    return entry === 0 ? 0 : this.#uses[entry - 1];
  }

  /** Call it between steps. It grows the table early and with pauses, which spares `add` doing so without. */
  async pause(): Promise<void> {
    await this.reading.job.pause();
    if (2 * this.size > this.#slots.length) for (const _ of this.#grow()) await this.reading.job.pause();
  }

  /** Whole numbers come first, by value, and so the order of a file's lines does not matter. */
  async sorted(): Promise<Sorted> {
    const { job } = this.reading;
    const texts = this.#texts;
    const twins = await this.#findTwins();
    const values = new Float64Array(this.size);
    const ids = new Int32Array(this.size);
    let count = 0;
    await this.#forEach((name, id) => {
      values[id] = isWhole(name) ? Number(name) : Infinity;
      if (!twins.has(id)) ids[count++] = id;
    });
    const order = await sort(
      job,
      ids.subarray(0, count),
      (a, b) => values[a] - values[b] || texts.compare(a, b),
    );
    const places = new Int32Array(this.size);
    for (let place = 0; place < order.length; place++) places[order[place]] = place;
    for (const [id, usual] of twins) places[id] = places[usual];
    return { names: { length: count, at: (place) => texts.at(order[place]) }, places };
  }

  /** Per name that is another spelling of a commoner one, the id of that. Without `foldNames`, there must be none. */
  async #findTwins(): Promise<Map<number, number>> {
    const { asIs, foldNames, doubt } = this.reading;
    if (asIs && !foldNames) return new Map();
    const texts = this.#texts;
    /** The folded forms of the names that have another, and per form the id of its usual spelling. */
    const forms = new Names(this.reading);
    let usual = new Int32Array(16);
    const formOf = new Map<number, number>();
    await this.#forEach((name, id) => {
      const folded = fold(name);
      if (folded === name) return;
      const known = forms.size;
      const form = forms.add(folded);
      usual = withRoom(usual, form + 1);
      const other = form < known ? usual[form] : this.#slots[this.#slotOf(folded, hashOf(folded))] - 1;
      usual[form] = id;
      if (other < 0) return;
      if (!foldNames)
        doubt(
          `has both ${spelled(texts.at(other))} and ${spelled(name)}; if they are one name, use --fold-names`,
        );
      if ((this.#uses[id] - this.#uses[other] || texts.compare(other, id)) < 0) usual[form] = other;
      formOf.set(id, form).set(other, form);
    }, forms);
    return new Map(
      [...formOf].map(([id, form]) => [id, usual[form]] as const).filter(([id, other]) => id !== other),
    );
  }

  async #forEach(visit: (name: string, id: number) => void, growing: Names = this): Promise<void> {
    for (const { start, end } of ranges(this.size, NAMES_PER_STEP)) {
      await growing.pause();
      for (let id = start; id < end; id++) visit(this.#texts.at(id), id);
    }
  }

  #slotOf(name: string, hash: number): number {
    const mask = this.#slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const id = this.#slots[slot] - 1;
      if (id < 0 || (this.#hashes[id] === hash && this.#texts.equals(id, name))) return slot;
    }
  }

  #insert(name: string, hash: number, slot: number): number {
    const id = this.size;
    if (id === MAX_NAMES) {
      const message = `${this.reading.name}: has more distinct names than the limit, ${MAX_NAMES}`;
      throw new CofireError("TOO_LARGE", message);
    }
    this.#texts.push(name);
    this.#hashes = withRoom(this.#hashes, id + 1);
    this.#uses = withRoom(this.#uses, id + 1);
    this.#hashes[id] = hash;
    this.#slots[slot] = id + 1;
    if (4 * this.size > 3 * this.#slots.length) for (const _ of this.#grow());
    return id;
  }

  *#grow(): Generator<void> {
    const slots = new Int32Array(2 * this.#slots.length);
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      let slot = this.#hashes[id] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = id + 1;
      if (id % NAMES_PER_STEP === 0) yield;
    }
    this.#slots = slots;
  }
}

/** A name with the code of each blank that is not a plain space, since two names may differ only there. */
function spelled(name: string): string {
  return quote(name).replace(/[^\S ]|\p{Cf}/gu, (blank) => `\\u{${blank.codePointAt(0)?.toString(16)}}`);
}

/** A merge sort, which can pause. Runs that are in order already, as most exports' ids are, cost one comparison. */
async function sort(
  job: Job,
  ids: Int32Array,
  compare: (a: number, b: number) => number,
): Promise<Int32Array> {
  for (const { start, end } of ranges(ids.length, NAMES_PER_STEP)) {
    await job.pause();
    ids.subarray(start, end).sort(compare);
  }
  const spare = new Int32Array(ids.length);
  for (let run = NAMES_PER_STEP; run < ids.length; run *= 2) {
    for (let middle = run; middle < ids.length; middle += 2 * run) {
      if (compare(ids[middle - 1], ids[middle]) < 0) continue;
      spare.set(ids.subarray(middle - run, middle));
      for (const _ of merge(ids.subarray(middle - run, middle + run), spare.subarray(0, run), compare))
        await job.pause();
    }
  }
  return ids;
}

/** Merges `left`, a copy of the first run of `both`, with the second. */
function* merge(
  both: Int32Array,
  left: Int32Array,
  compare: (a: number, b: number) => number,
): Generator<void> {
  for (let at = 0, i = 0, j = left.length; i < left.length; at++) {
    both[at] = j === both.length || compare(left[i], both[j]) < 0 ? left[i++] : both[j++];
    if (at % NAMES_PER_STEP === 0) yield;
  }
}
