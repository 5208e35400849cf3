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
    const own = weights.subarray(indptr[column], indptr[column + 1]);
    if (own.length === 0) continue;
    const mean = own.reduce((sum, value) => sum + value) / count;
    const moment = (power: number): number =>
      own.reduce((sum, value) => sum + (value - mean) ** power, (count - own.length) * mean ** power);
    for (const [i, value] of own.entries()) shifts[indices[indptr[column] + i]] += mean * value;
    const variance = moment(2) / count;
    meanSquare += mean ** 2;
    variances += variance;
    squaredVariances += variance ** 2;
    fourthPowers += moment(4);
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
