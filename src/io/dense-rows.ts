import type { Job } from "../engine/job.js";
import { BATCH_ROWS, type DenseBatch, toSparse } from "../matrix/batch.js";
import { SamplesBuilder } from "../matrix/memory.js";
import type { Samples } from "../matrix/samples.js";
import { checkShape } from "./checks.js";

/** With fewer non-zeros than this, a batch takes under half the memory as lists. */
const SPARSE_SHARE = 1 / 4;

/** Turns full rows into samples, and keeps mostly empty ones sparse. */
export class DenseRows {
  readonly #builder: SamplesBuilder;
  #cells: Float32Array = new Float32Array(0);
  #rows = 0;
  #storedBytes = 0;

  constructor(
    private readonly job: Job,
    private readonly about: Pick<Samples, "name" | "columns" | "labels">,
  ) {
    checkShape(about.name, 1, about.columns);
    this.#builder = new SamplesBuilder(about);
  }

  get rows(): number {
    return this.#rows;
  }

  get bytes(): number {
    return this.#storedBytes;
  }

  /** Adds a row. The caller fills all of it with finite values before the next call. */
  next(): Float32Array {
    const { columns } = this.about;
    const start = (this.#rows % BATCH_ROWS) * columns;
    if (start === 0 && this.#rows > 0) this.#store(BATCH_ROWS);
    if (start === this.#cells.length) {
      const larger = new Float32Array(Math.max(columns, 2 * start));
      larger.set(this.#cells);
      this.#cells = larger;
    }
    this.#rows++;
    return this.#cells.subarray(start, start + columns);
  }

  finish(): Samples {
    checkShape(this.about.name, this.#rows, this.about.columns);
    this.#store(this.#rows % BATCH_ROWS || BATCH_ROWS);
    return this.#builder.finish();
  }

  #store(rows: number): void {
    const { name, columns } = this.about;
    const values = this.#cells.subarray(0, rows * columns);
    let nonZeros = 0;
    for (let i = 0; i < values.length; i++) if (values[i] !== 0) nonZeros++;
    const batch: DenseBatch = { layout: "dense", rows, columns, values };
    const sparse = nonZeros < SPARSE_SHARE * values.length;
    this.#storedBytes += sparse ? 8 * nonZeros : values.byteLength;
    this.job.requireMemory(this.#storedBytes, name);
    this.#builder.append(sparse ? toSparse(batch) : batch);
  }
}
