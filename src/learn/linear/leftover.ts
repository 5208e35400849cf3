import type { Context } from "../../engine/task.js";
import { sum } from "./model.js";
import type { Residual } from "./residual.js";

/** How a residual departs from independent Gaussian noise. */
export interface Leftover {
  /** The sum of the squared covariances of distinct nodes, and its standard error were they independent. */
  readonly covariance: number;
  readonly error: number;
  /** The mean product of two nodes' squares, as a multiple of that of their variances: 1 if rows have one scale. */
  readonly unevenness: number;
  /** The nodes' fourth moment as a multiple of a Gaussian's, with the rows' scales taken out. */
  readonly spikiness: number;
}

/**
 * The squared products of pairs of rows have the same sum as those of pairs of nodes, so a few hundred rows stand
 * in for the whole covariance matrix. Leaving out each row's product with itself makes the estimate unbiased.
 */
export function measureLeftover({ arena, kernels }: Context, residual: Residual): Leftover {
  const { nodes, rowSum, projection } = residual;
  const count = residual.rows;
  const places = arena.uninitialized(Int32Array, rowSum.length);
  const values = arena.uninitialized(Float32Array, rowSum.length);
  const squares = new Float64Array(nodes);
  const fourths = new Float64Array(nodes);
  let products = 0;
  let lengths = 0;
  for (let row = 0; row < count; row++) {
    residual.readRow(row);
    let length = 0;
    let withMeans = 0;
    const nonZeros = kernels.selectOutside(rowSum, rowSum.length, 0, 0, places, values);
    for (let i = 0; i < nonZeros; i++) {
      const node = places[i];
      const square = rowSum[node] * rowSum[node];
      length += square;
      squares[node] += square;
      fourths[node] += square * square;
      withMeans += rowSum[node] * residual.means[node];
    }
    lengths += length ** 2;
    residual.project(places, values, nonZeros);
    for (let other = 0; other < count; other++)
      if (other !== row) products += (projection[other] - withMeans) ** 2;
  }
  const pairs = Math.max(1, count * (count - 1));
  const own = sum(squares.map((total) => total ** 2));
  const across = lengths - sum(fourths);
  const unevenness = (count * across) / (sum(squares) ** 2 - own) || 1;
  return {
    covariance: (products - own + sum(fourths)) / pairs,
    error: (2 * lengths) / count ** 2 / nodes,
    unevenness,
    spikiness: (count * sum(fourths)) / (3 * own * unevenness) || 1,
  };
}
