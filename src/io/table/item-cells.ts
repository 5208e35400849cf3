import { CofireError } from "../../errors.js";
import { BATCH_ROWS, binaryBatch } from "../../matrix/batch.js";
import { SamplesBuilder } from "../../matrix/memory.js";
import type { NameList, Samples } from "../../matrix/samples.js";
import { checkShape, quote } from "../checks.js";
import { type RawRows, tidyRows } from "../sparse-rows.js";
import { isNoItem } from "./cells.js";
import { itemLabels } from "./item-doubts.js";
import { requireRoom } from "./memory.js";
import { Names, type Sorted } from "./names.js";
import type { Reading } from "./reading.js";

const PAGE_CELLS = 2 ** 15;
const MAX_CELLS = 2 ** 31 - 1;
/** A cell is held as it came, in order of rows, and in the samples. An item becomes a string at the end. */
const BYTES = { perCell: 16, perValue: 12, perRow: 8, perItem: 128 };

interface Page {
  readonly rows: Int32Array;
  readonly items: Int32Array;
  readonly values?: Float32Array;
}

/** The cells of a matrix whose columns are named items, and so get their numbers only at the end. */
export class ItemCells {
  readonly items: Names;
  readonly #pages: Page[] = [];
  #count = 0;
  #rows = 0;
  #binary = true;
  /** Whether all values are −1, 0 or 1, and so say whether a pair holds. Only then are zeros kept. */
  #signs = true;

  /** @param valued whether a cell may be other than 1 */
  constructor(
    private readonly reading: Reading,
    private readonly valued = false,
  ) {
    this.items = new Names(reading);
  }

  /** An item whose value is 0 still gets its column. */
  add(row: number, item: string, value = 1): void {
    const { emptyAsZero, ignoreItem } = this.reading;
    if ((emptyAsZero && isNoItem(item)) || ignoreItem.includes(item)) return;
    const id = this.items.add(item);
    this.#signs &&= value === 0 || Math.abs(value) === 1;
    if (value === 0 && !this.#signs) return;
    const at = this.#count++ % PAGE_CELLS;
    if (at === 0) this.#addPage();
    const page = this.#pages[this.#pages.length - 1];
    page.rows[at] = row;
    page.items[at] = id;
    if (page.values) page.values[at] = value;
    this.#rows = Math.max(this.#rows, row + 1);
    this.#binary &&= value === 0 || value === 1;
  }

  /** Call it between steps. Refuses the table if it could not be finished beside `otherBytes`. */
  async pause(otherBytes = 0): Promise<void> {
    const { perCell, perValue, perRow, perItem } = BYTES;
    const cells = this.#count * (perCell + (this.valued ? perValue : 0)) + this.#rows * perRow;
    requireRoom(this.reading, cells + 2 * this.items.bytes + this.items.size * perItem + otherBytes);
    await this.items.pause();
  }

  /**
   * The values of a repeated cell add up, unless all the values are 0 or 1.
   *
   * @param samples the rows' names and final numbers, if those are not the ones that they were added with
   * @param split whether the items come from lists that were taken apart already
   */
  async finish(rows: number, split: boolean, samples?: Sorted): Promise<Samples> {
    const { job, name } = this.reading;
    const { names, places: columnOf } = await this.items.sorted();
    const columns = names.length;
    checkShape(name, rows, columns);
    const labels = await itemLabels(this.reading, names, { split, alone: rows > 1 && this.#count <= rows });
    const builder = new SamplesBuilder({ name, columns, labels });
    const { indptr, indices, values } = await this.#byRow(rows, samples?.places, columnOf);
    for (let firstRow = 0; firstRow < rows; firstRow += BATCH_ROWS) {
      await job.pause();
      const offsets = indptr.subarray(firstRow, firstRow + BATCH_ROWS + 1);
      const [start, end] = [offsets[0], offsets[offsets.length - 1]];
      const raw = {
        indptr: offsets.map((offset) => offset - start),
        indices: indices.subarray(start, end),
        values: values?.subarray(start, end),
      };
      if (samples && this.#signs) this.#doubtDenials(raw, (row) => samples.names.at(firstRow + row), labels);
      const batch = tidyRows(raw, { name, firstRow, columns });
      builder.append(this.#binary ? binaryBatch(batch, columns) : batch);
    }
    return { ...builder.finish(), listed: true };
  }

  #doubtDenials(
    { indptr, indices, values }: RawRows,
    nameOf: NameList["at"],
    labels: readonly string[],
  ): void {
    for (let row = 0; values && row + 1 < indptr.length; row++) {
      const holds = new Map<number, boolean>();
      for (let i = indptr[row]; i < indptr[row + 1]; i++) {
        if (holds.get(indices[i]) === values[i] <= 0)
          this.reading.doubt(
            `${quote(labels[indices[i]])} is both granted and denied to ${quote(nameOf(row) as string)}; if one line overrules the other, keep only that`,
            "--as-is, by which any grant counts",
          );
        holds.set(indices[i], values[i] > 0);
      }
    }
  }

  #addPage(): void {
    if (this.#count + PAGE_CELLS > MAX_CELLS)
      throw new CofireError(
        "TOO_LARGE",
        `${this.reading.name}: lists more items than the limit, ${MAX_CELLS}`,
      );
    const values = this.valued ? new Float32Array(PAGE_CELLS) : undefined;
    this.#pages.push({ rows: new Int32Array(PAGE_CELLS), items: new Int32Array(PAGE_CELLS), values });
  }

  /** A counting sort. */
  async #byRow(rows: number, places: Int32Array | undefined, columnOf: Int32Array): Promise<RawRows> {
    const indptr = new Int32Array(rows + 2);
    await this.#forEachPage((page, length) => {
      for (let i = 0; i < length; i++) {
        if (places) page.rows[i] = places[page.rows[i]];
        indptr[page.rows[i] + 2]++;
      }
    });
    for (let row = 2; row < indptr.length; row++) indptr[row] += indptr[row - 1];
    const indices = new Int32Array(this.#count);
    const values = this.valued ? new Float32Array(this.#count) : undefined;
    await this.#forEachPage((page, length) => {
      for (let i = 0; i < length; i++) {
        const at = indptr[page.rows[i] + 1]++;
        indices[at] = columnOf[page.items[i]];
        if (values && page.values) values[at] = page.values[i];
      }
    });
    this.#pages.length = 0;
    return { indptr: indptr.subarray(0, rows + 1), indices, values };
  }

  async #forEachPage(visit: (page: Page, length: number) => void): Promise<void> {
    for (const [index, page] of this.#pages.entries()) {
      await this.reading.job.pause();
      visit(page, Math.min(PAGE_CELLS, this.#count - index * PAGE_CELLS));
    }
  }
}
