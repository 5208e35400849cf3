import { type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { ranges } from "../engine/task.js";
import { CofireError } from "../errors.js";
import { type Bytes, readOnce } from "./bytes.js";
import { peek } from "./table/head.js";
import { requireRoom } from "./table/memory.js";
import { readTable } from "./table/read-table.js";
import type { Reading, Row, Table } from "./table/reading.js";
import { fieldOf, headerOf } from "./table/records.js";

/** A column is decoded without a pause, so this many of its rows are taken at a time. */
const ROWS_PER_READ = 2 ** 16;
/** Cells that become fields between two pauses. */
const CELLS_PER_STEP = 2 ** 12;
/** A decoded value, and the reference to it. */
const BYTES_PER_CELL = 32;
const UNNAMED_INDEX = /^__index_level_\d+__$/;

export async function readParquet(reading: Reading, bytes: Bytes): Promise<Table> {
  const { job, name } = reading;
  const file = {
    byteLength: bytes.size,
    slice: (start: number, end = bytes.size) => readOnce(bytes, start, end - start).buffer as ArrayBuffer,
  };
  const { scan, names, index } = await orRefuse(name, async () => {
    const metadata = await parquetMetadataAsync(file);
    const stored = parquetSchema(metadata).children.map(({ element }) => element.name);
    const index = indexOf(metadata).filter((column) => stored.includes(column));
    // pandas stores its index last, and shows it first.
    const names = [...index, ...stored.filter((column) => !index.includes(column))];
    return { scan: await parquetScan({ file, metadata, compressors }), names, index };
  });
  for (const { num_rows: rows, total_byte_size: size } of scan.metadata.row_groups)
    requireRoom(
      reading,
      Number(size) + BYTES_PER_CELL * names.length * Math.min(Number(rows), ROWS_PER_READ),
    );

  async function* rows(): AsyncGenerator<Row[]> {
    for (const group of scan.ranges) {
      for (let rowStart = group.rowStart; rowStart < group.rowEnd; rowStart += ROWS_PER_READ) {
        const rowEnd = Math.min(group.rowEnd, rowStart + ROWS_PER_READ);
        const columns: ArrayLike<unknown>[] = [];
        for (const column of names) {
          await job.pause();
          const values = await orRefuse(name, () => scan.readColumn({ column, rowStart, rowEnd }));
          if (values.length !== rowEnd - rowStart) throw damaged(name, new Error("a column is too short"));
          columns.push(values);
        }
        for (const { start, end } of ranges(rowEnd - rowStart, Math.ceil(CELLS_PER_STEP / names.length))) {
          yield Array.from({ length: end - start }, (_, i) => ({
            number: rowStart + start + i + 1,
            text: "",
            gap: 0,
            fields: columns.map((values) => fieldOf(values[start + i])),
          }));
        }
      }
    }
  }
  return readTable(reading, {
    ...(await peek(rows())),
    header: headerOf(names.map((column) => (UNNAMED_INDEX.test(column) ? "" : column))),
    index: index.length > 0 ? [...index.keys()] : undefined,
  });
}

/** The columns in which pandas keeps the names of the rows. */
function indexOf({ key_value_metadata: entries }: FileMetaData): string[] {
  const pandas = entries?.find(({ key }) => key === "pandas")?.value;
  const columns: unknown[] = (pandas && JSON.parse(pandas).index_columns) || [];
  return columns.filter((column) => typeof column === "string");
}

function orRefuse<Result>(name: string, read: () => Promise<Result>): Promise<Result> {
  return Promise.resolve()
    .then(read)
    .catch((error) => Promise.reject(error instanceof CofireError ? error : damaged(name, error)));
}

function damaged(name: string, cause: Error): CofireError {
  const message = `${name}: is a Parquet file that is cut off, damaged or not supported: ${cause.message}`;
  return new CofireError("BAD_INPUT", message, { cause });
}
