/* 0/1 matrices as the kernels read them: per block of 64 samples, per column, two words of bits. */

import type { Job } from "../../engine/job.js";
import { WIDTH } from "../../engine/kernels/warm.js";
import { countBits } from "../../matrix/bits.js";
import { countRows, type Lists, ListsBuilder, transpose } from "../../matrix/lists.js";

export interface Planes {
  readonly blocks: number;
  readonly columns: number;
  readonly words: Int32Array;
}

export function emptyPlanes(blocks: number, columns: number): Planes {
  return { blocks, columns, words: new Int32Array(2 * blocks * columns) };
}

/** A view of some blocks. */
export function sliceBlocks({ columns, words }: Planes, start: number, end: number): Planes {
  return { blocks: end - start, columns, words: words.subarray(2 * start * columns, 2 * end * columns) };
}

export function concatBlocks(parts: readonly Planes[]): Planes {
  const whole = emptyPlanes(
    parts.reduce((blocks, part) => blocks + part.blocks, 0),
    parts[0].columns,
  );
  let at = 0;
  for (const { words } of parts) {
    whole.words.set(words, at);
    at += words.length;
  }
  return whole;
}

/** New columns, each with the ones of all its `sources`. */
export function uniteColumns(planes: Planes, sources: readonly (readonly number[])[]): Planes {
  const { blocks, columns, words } = planes;
  const united = emptyPlanes(blocks, sources.length);
  for (let block = 0, to = 0; block < blocks; block++) {
    for (let column = 0; column < sources.length; column++, to += 2) {
      for (const source of sources[column]) {
        const from = 2 * (block * columns + source);
        united.words[to] |= words[from];
        united.words[to + 1] |= words[from + 1];
      }
    }
  }
  return united;
}

export function countOnes({ blocks, columns, words }: Planes): Int32Array {
  const ones = new Int32Array(columns);
  for (let block = 0, at = 0; block < blocks; block++) {
    for (let column = 0; column < columns; column++)
      ones[column] += countBits(words[at++]) + countBits(words[at++]);
  }
  return ones;
}

/** The 64 rows of one block. */
export function rowsOf({ columns, words }: Planes, block: number): Lists {
  const samples = new ListsBuilder();
  for (let column = 0, at = 2 * block * columns; column < columns; column++) {
    for (let first = 0; first < WIDTH; first += 32) {
      for (let bits = words[at++]; bits !== 0; bits &= bits - 1)
        samples.push(first + 31 - Math.clz32(bits & -bits));
    }
    samples.endRow();
  }
  return transpose(samples.finish(), WIDTH);
}

/** The rows, filled up with empty ones to a whole block. `columnOf` turns an item into its column. */
export function planesOf(rows: Lists, columns: number, columnOf: (item: number) => number): Planes {
  const planes = emptyPlanes(Math.ceil(countRows(rows) / WIDTH), columns);
  for (let row = 0; row < countRows(rows); row++) {
    const first = 2 * (row >> 6) * columns + ((row >> 5) & 1);
    for (let i = rows.indptr[row]; i < rows.indptr[row + 1]; i++) {
      planes.words[first + 2 * columnOf(rows.indices[i])] |= 1 << row;
    }
  }
  return planes;
}

/** A copy in shared memory, until the next call for this slot. */
export function sharePlanes(job: Job, slot: string, planes: Planes): Planes {
  return { ...planes, words: job.share(`planes ${slot}`, planes.words) };
}
