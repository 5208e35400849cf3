import { concatLists, countItems, countRows, type Lists, ListsBuilder, transpose } from "./lists.js";

/** A sparse matrix as CSR. */
export interface WeightedLists extends Lists {
  readonly weights: Float32Array;
}

export function transposeWeighted(matrix: WeightedLists, columns: number): WeightedLists {
  const lists = transpose(matrix, columns);
  const next = lists.indptr.slice();
  const weights = new Float32Array(countItems(matrix));
  for (let i = 0; i < weights.length; i++) weights[next[matrix.indices[i]]++] = matrix.weights[i];
  return { ...lists, weights };
}

/** The matrix without the entries that `keep` turns down. */
export function filterWeights(matrix: WeightedLists, keep: (weight: number) => boolean): WeightedLists {
  const lists = new ListsBuilder();
  for (let row = 0; row < countRows(matrix); row++) {
    for (let i = matrix.indptr[row]; i < matrix.indptr[row + 1]; i++)
      if (keep(matrix.weights[i])) lists.push(matrix.indices[i]);
    lists.endRow();
  }
  return { ...lists.finish(), weights: matrix.weights.filter(keep) };
}

/** These rows, in this order. */
export function selectRows(matrix: WeightedLists, rows: Int32Array): WeightedLists {
  const lists = new ListsBuilder();
  for (const row of rows) lists.copyRow(matrix, row);
  const weights = new Float32Array(lists.length);
  let length = 0;
  for (const row of rows) {
    for (let i = matrix.indptr[row]; i < matrix.indptr[row + 1]; i++) weights[length++] = matrix.weights[i];
  }
  return { ...lists.finish(), weights };
}

/** These of the matrix's `width` columns, in this order. */
export function selectColumns(matrix: WeightedLists, columns: Int32Array, width: number): WeightedLists {
  return transposeWeighted(selectRows(transposeWeighted(matrix, width), columns), countRows(matrix));
}

export function concatFloats(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => {
    whole.set(part, at);
    return at + part.length;
  }, 0);
  return whole;
}

/** The rows of all the parts, in order. */
export function concatWeighted(parts: readonly WeightedLists[]): WeightedLists {
  return {
    ...concatLists(parts),
    weights: concatFloats(parts.map((part) => part.weights.subarray(0, countItems(part)))),
  };
}

/** (1 − share)·from + share·to, for two matrices of one shape whose rows ascend. */
export function blend(from: WeightedLists, to: WeightedLists, share: number): WeightedLists {
  const indptr = new Int32Array(from.indptr.length);
  const indices = new Int32Array(countItems(from) + countItems(to));
  const weights = new Float32Array(indices.length);
  let length = 0;
  for (let row = 1, i = 0, j = 0; row < indptr.length; row++) {
    while (i < from.indptr[row] || j < to.indptr[row]) {
      const left = i < from.indptr[row] ? from.indices[i] : Number.POSITIVE_INFINITY;
      const right = j < to.indptr[row] ? to.indices[j] : Number.POSITIVE_INFINITY;
      indices[length] = Math.min(left, right);
      weights[length++] =
        (left <= right ? (1 - share) * from.weights[i++] : 0) + (right <= left ? share * to.weights[j++] : 0);
    }
    indptr[row] = length;
  }
  return { indptr, indices: indices.subarray(0, length), weights: weights.subarray(0, length) };
}
