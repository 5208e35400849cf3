/* How far some rows' columns are from independent, without a matrix of all their pairs. */

import { countRows } from "../matrix/lists.js";
import { transposeWeighted, type WeightedLists } from "../matrix/weighted.js";

export interface Dependence {
  /** The sum of the squared covariances of all pairs of columns, less what chance adds to it. */
  readonly size: number;
  /** Whether that is beyond chance. */
  readonly real: boolean;
}

const STANDARD_ERRORS = 4;
/** In very sparse rows the estimate moves in steps, one for each time that two rows share two columns. */
const COINCIDENCES = 3;

/** The covariance matrix has the same squared sum as the matrix of the rows' inner products, which is far smaller. */
export function dependenceOf(rows: WeightedLists, columns: number): Dependence {
  const count = countRows(rows);
  if (count < 2) return { size: 0, real: false };
  const { indptr, indices, weights } = transposeWeighted(rows, columns);
  /** Per row, its inner product with the mean row. */
  const shifts = new Float64Array(count);
  let meanSquare = 0;
  let variances = 0;
  let squaredVariances = 0;
  let fourthPowers = 0;
  for (let column = 0; column < columns; column++) {
    const start = indptr[column];
    const end = indptr[column + 1];
    let total = 0;
    for (let i = start; i < end; i++) total += weights[i];
    const mean = total / count;
    let second = (count - (end - start)) * mean ** 2;
    fourthPowers += second * mean ** 2;
    for (let i = start; i < end; i++) {
      const square = (weights[i] - mean) ** 2;
      second += square;
      fourthPowers += square * square;
      shifts[indices[i]] += mean * weights[i];
    }
    const variance = second / count;
    meanSquare += mean ** 2;
    variances += variance;
    squaredVariances += variance ** 2;
  }
  const products = new Float64Array(count);
  let squares = 0;
  for (let row = 1; row < count; row++) {
    for (let at = rows.indptr[row]; at < rows.indptr[row + 1]; at++) {
      const value = rows.weights[at];
      for (let i = indptr[rows.indices[at]]; indices[i] < row; i++)
        products[indices[i]] += value * weights[i];
    }
    for (let other = 0; other < row; other++)
      squares += (products[other] - shifts[row] - shifts[other] + meanSquare) ** 2;
    products.fill(0, 0, row);
  }
  const pairs = count * (count - 1);
  const ownColumns = count ** 2 * squaredVariances - fourthPowers;
  const fromCentring = ((variances ** 2 - squaredVariances) * count) / (count - 1);
  const size = (2 * squares - ownColumns - fromCentring) / pairs;
  return { size, real: size > (STANDARD_ERRORS * 2 * squaredVariances) / count + (COINCIDENCES * 4) / pairs };
}
