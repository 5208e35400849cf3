import type { Job } from "../engine/job.js";
import { badInput } from "../errors.js";
import { BATCH_ROWS } from "../matrix/batch.js";
import { SamplesBuilder } from "../matrix/memory.js";
import { countBatches, rowsInBatch, type Samples } from "../matrix/samples.js";
import { checkShape } from "./checks.js";
import { type RawRows, tidyRows } from "./sparse-rows.js";

/** The cells of one batch, in order of arrival. */
class Bucket {
  rows = new Uint8Array(0);
  columns = new Int32Array(0);
  values = new Float32Array(0);
  length = 0;

  add(row: number, column: number, value: number): void {
    if (this.length === this.rows.length) this.#grow();
    this.rows[this.length] = row;
    this.columns[this.length] = column;
    this.values[this.length++] = value;
  }

  /** A counting sort. */
  byRow(rows: number): Required<RawRows> {
    const indptr = new Int32Array(rows + 1);
    for (let i = 0; i < this.length; i++) indptr[this.rows[i] + 1]++;
    for (let row = 0; row < rows; row++) indptr[row + 1] += indptr[row];
    const next = indptr.slice();
    const indices = new Int32Array(this.length);
    const values = new Float32Array(this.length);
    for (let i = 0; i < this.length; i++) {
      const at = next[this.rows[i]]++;
      indices[at] = this.columns[i];
      values[at] = this.values[i];
    }
    return { indptr, indices, values };
  }

  #grow(): void {
    const { rows, columns, values } = this;
    const size = Math.max(16, 2 * this.length);
    this.rows = new Uint8Array(size);
    this.columns = new Int32Array(size);
    this.values = new Float32Array(size);
    this.rows.set(rows);
    this.columns.set(columns);
    this.values.set(values);
  }
}

/** A bucket's nine bytes, with its room to grow. */
const BYTES_PER_ENTRY = 14;
/** Empty rows take memory here and none in a file. Past this many rows, a file must list a cell per batch. */
const MAX_UNFILLED_ROWS = 2 ** 24;
const CHECK_MEMORY_EVERY = 2 ** 20;

type About = Pick<Samples, "rows" | "columns" | "labels">;

/** Turns cells that come in any order into samples. */
export class Entries {
  readonly #buckets = new Map<number, Bucket>();
  #count = 0;

  /** @param repeats whether the values of a repeated cell add up, or every listed cell is 1 */
  constructor(
    private readonly job: Job,
    private readonly name: string,
    private readonly repeats: "add" | "once",
  ) {}

  /** The caller has checked that the cell lies inside the matrix. */
  add(row: number, column: number, value: number): void {
    if (value === 0) return;
    const index = Math.floor(row / BATCH_ROWS);
    let bucket = this.#buckets.get(index);
    if (bucket === undefined) {
      bucket = new Bucket();
      this.#buckets.set(index, bucket);
    }
    bucket.add(row - index * BATCH_ROWS, column, value);
    if (++this.#count % CHECK_MEMORY_EVERY === 0) {
      this.job.requireMemory(this.#count * BYTES_PER_ENTRY, this.name);
    }
  }

  async finish(about: About): Promise<Samples> {
    const { name } = this;
    const { rows, columns, labels } = about;
    checkShape(name, rows, columns);
    if (rows > Math.max(MAX_UNFILLED_ROWS, this.#count * BATCH_ROWS)) {
      throw badInput(name, `claims ${rows} rows, but its non-zero cells number only ${this.#count}`);
    }
    const builder = new SamplesBuilder({ name, columns, labels });
    for (let index = 0; index < countBatches(about); index++) {
      await this.job.pause();
      const raw = (this.#buckets.get(index) ?? new Bucket()).byRow(rowsInBatch(about, index));
      this.#buckets.delete(index);
      const values = this.repeats === "add" ? raw.values : undefined;
      builder.append(tidyRows({ ...raw, values }, { name, firstRow: index * BATCH_ROWS, columns }));
    }
    return builder.finish();
  }
}
