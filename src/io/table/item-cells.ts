import { CofireError } from "../../errors.js";
import { BATCH_ROWS } from "../../matrix/batch.js";
import { SamplesBuilder } from "../../matrix/memory.js";
import type { Samples } from "../../matrix/samples.js";
import { checkShape } from "../checks.js";
import { type RawRows, tidyRows } from "../sparse-rows.js";
import { isNoItem } from "./cells.js";
import { itemLabels } from "./labels.js";
import { requireRoom } from "./memory.js";
import { Names } from "./names.js";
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

  /** @param valued whether a cell may be other than 1 */
  constructor(
    private readonly reading: Reading,
    private readonly valued = false,
  ) {
    this.items = new Names(reading);
  }

  /** An item whose value is 0 still gets its column. */
  add(row: number, item: string, value = 1): void {
    if (this.reading.emptyAsZero && isNoItem(item)) return;
    const id = this.items.add(item);
    if (value === 0) return;
    const at = this.#count++ % PAGE_CELLS;
    if (at === 0) this.#addPage();
    const page = this.#pages[this.#pages.length - 1];
    page.rows[at] = row;
    page.items[at] = id;
    if (page.values) page.values[at] = value;
    this.#rows = Math.max(this.#rows, row + 1);
    this.#binary &&= value === 1;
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
   * @param places each row's final number, if that is not the one that it was added with
   */
  async finish(rows: number, places?: Int32Array): Promise<Samples> {
    const { job, name } = this.reading;
    const { names, places: columnOf } = await this.items.sorted();
    const columns = names.length;
    checkShape(name, rows, columns);
    const builder = new SamplesBuilder({ name, columns, labels: await itemLabels(this.reading, names) });
    const { indptr, indices, values } = await this.#byRow(rows, places, columnOf);
    for (let firstRow = 0; firstRow < rows; firstRow += BATCH_ROWS) {
      await job.pause();
      const offsets = indptr.subarray(firstRow, firstRow + BATCH_ROWS + 1);
      const [start, end] = [offsets[0], offsets[offsets.length - 1]];
      const raw = {
        indptr: offsets.map((offset) => offset - start),
        indices: indices.subarray(start, end),
        values: values?.subarray(start, end),
      };
      builder.append(tidyRows(raw, { name, firstRow, columns }));
    }
    return { ...builder.finish(), listed: true };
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
    const values = this.#binary ? undefined : new Float32Array(this.#count);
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
