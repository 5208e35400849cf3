import { type FileMetaData, parquetMetadataAsync } from "hyparquet";
import { ranges } from "../../engine/task.js";
import { CofireError } from "../../errors.js";
import { type Bytes, readOnce } from "../bytes.js";
import { peek } from "../table/head.js";
import { requireRoom } from "../table/memory.js";
import { readTable } from "../table/read-table.js";
import type { Reading, Row, Table } from "../table/reading.js";
import { fieldOf, headerOf } from "../table/records.js";
import { type Column, columnsOf, type ReadValues } from "./columns.js";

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
  const { metadata, columns, index } = await orRefuse(name, async () => {
    const metadata = await parquetMetadataAsync(file);
    const stored = columnsOf(file, metadata);
    const index = indexOf(metadata, stored, reading.layout === "pairs" && stored.length === 1);
    // pandas stores its index last, and shows it first.
    return { metadata, columns: [...new Set([...index, ...stored])], index };
  });
  for (const { num_rows: rows, total_byte_size: size, columns: chunks } of metadata.row_groups) {
    const cells = chunks.map(({ meta_data: about }) =>
      about && about.path_in_schema.length > 1
        ? Number(about.num_values)
        : Math.min(Number(rows), ROWS_PER_READ),
    );
    requireRoom(reading, Number(size) + BYTES_PER_CELL * cells.reduce((sum, count) => sum + count, 0));
  }

  async function* rows(): AsyncGenerator<Row[]> {
    let number = 1;
    for (const [group, { num_rows: count }] of metadata.row_groups.entries()) {
      const readers: ReadValues[] = [];
      for (const part of ranges(Number(count), ROWS_PER_READ)) {
        const values: unknown[][] = [];
        for (const [i, column] of columns.entries()) {
          await job.pause();
          readers[i] ??= await orRefuse(name, () => column.open(group));
          values.push(await orRefuse(name, () => readers[i](part.start, part.end)));
        }
        for (const { start, end } of ranges(
          part.end - part.start,
          Math.ceil(CELLS_PER_STEP / columns.length),
        )) {
          yield Array.from({ length: end - start }, (_, i) => ({
            number: number++,
            text: "",
            gap: 0,
            fields: values.map((cells) => fieldOf(cells[start + i])),
          }));
        }
      }
    }
  }
  return readTable(reading, {
    ...(await peek(rows())),
    header: headerOf(columns.map((column) => (UNNAMED_INDEX.test(column.name) ? "" : column.name))),
    index: index.length > 0 ? [...index.keys()] : undefined,
  });
}

/** How pandas describes an index of evenly spaced numbers, which it does not store. */
interface RangeIndex {
  readonly name: unknown;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

/**
 * The columns in which pandas keeps the names of the rows.
 *
 * @param needed whether the mere numbers of the rows are wanted too
 */
function indexOf(metadata: FileMetaData, stored: readonly Column[], needed: boolean): Column[] {
  const pandas = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value;
  const levels: (string | RangeIndex)[] = (pandas && JSON.parse(pandas).index_columns) || [];
  const described = levels.flatMap((level): Column[] => {
    if (typeof level === "string") return stored.filter(({ name }) => name === level).slice(-1);
    const { name, start, stop, step } = level;
    // Other programs pass the description on after they have dropped rows.
    const fits = Math.ceil((stop - start) / step) === Number(metadata.num_rows);
    if (!fits || (name === null && start === 0 && step === 1 && !needed)) return [];
    const open = async (group: number): Promise<ReadValues> => {
      const before = metadata.row_groups
        .slice(0, group)
        .reduce((sum, { num_rows }) => sum + Number(num_rows), 0);
      return async (from, to) =>
        Array.from({ length: to - from }, (_, i) => start + step * (before + from + i));
    };
    return [{ name: String(name ?? ""), open }];
  });
  return [...new Set([...described, ...stored.filter(({ name }) => UNNAMED_INDEX.test(name))])];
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
