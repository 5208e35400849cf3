/* The columns of a Parquet file, each on its own: the library finds one by a search among all, and by its name. */

import { crc32 } from "node:zlib";
import {
  type AsyncBuffer,
  type ColumnChunk,
  type FileMetaData,
  parquetScan,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { compressors } from "hyparquet-compressors";
import { EXACT_PARSERS, exactly, withoutDecimals } from "./exact.js";

/** Gives a column's values in some rows of one row group, which are counted from its start. */
export type ReadValues = (start: number, end: number) => Promise<unknown[]>;

export interface Column {
  readonly name: string;
  open(group: number): Promise<ReadValues>;
}

export function columnsOf(file: AsyncBuffer, metadata: FileMetaData): Column[] {
  const [root] = metadata.schema;
  let [elementsBefore, leavesBefore] = [1, 0];
  return parquetSchema(metadata).children.map(({ element: { name }, count }) => {
    const elements = metadata.schema.slice(elementsBefore, elementsBefore + count);
    const [firstLeaf, leaves] = [leavesBefore, elements.filter(({ num_children }) => !num_children).length];
    elementsBefore += count;
    leavesBefore += leaves;
    const schema: SchemaElement[] = [{ ...root, num_children: 1 }, ...elements.map(withoutDecimals)];
    const exact = exactly(elements[count - 1]);
    const open = async (index: number): Promise<ReadValues> => {
      const group = metadata.row_groups[index];
      const columns = group.columns.slice(firstLeaf, firstLeaf + leaves);
      for (const chunk of columns) await checkPages(file, chunk);
      const own = { ...metadata, schema, num_rows: group.num_rows, row_groups: [{ ...group, columns }] };
      const scan = await parquetScan({
        file,
        metadata: own,
        compressors,
        parsers: EXACT_PARSERS,
        utf8: false,
      });
      // Any rows of a column of lists cost as much as all of them, and the scan keeps what it read last.
      if (count > 1) await scan.readColumn({ column: name, rowStart: 0, rowEnd: Number(group.num_rows) });
      return async (rowStart, rowEnd) => {
        const values = await scan.readColumn({ column: name, rowStart, rowEnd });
        if (values.length !== rowEnd - rowStart) throw new Error("a column is too short");
        return Array.from<unknown, unknown>(values, (value) =>
          Array.isArray(value) ? value.map(exact) : exact(value),
        );
      };
    };
    return { name, open };
  });
}

/** Compares each page that has a checksum with it. */
async function checkPages(file: AsyncBuffer, { meta_data: about }: ColumnChunk): Promise<void> {
  if (about === undefined) return;
  const start = Number(about.dictionary_page_offset || about.data_page_offset);
  const buffer = await file.slice(start, start + Number(about.total_compressed_size));
  for (const reader = { view: new DataView(buffer), offset: 0 }; reader.offset < buffer.byteLength - 1; ) {
    const { crc, compressed_page_size: size } = parquetHeader(reader);
    if (crc === undefined) return;
    if (crc32(new Uint8Array(buffer, reader.offset, size)) !== crc >>> 0)
      throw new Error(`a page of the column ${JSON.stringify(about.path_in_schema[0])} has a wrong checksum`);
    reader.offset += size;
  }
}
