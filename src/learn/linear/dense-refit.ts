import { type Context, defineTask } from "../../engine/task.js";
import { type Lists, rowOf } from "../../matrix/lists.js";
import { COLLINEAR, type Fit, layerOf, ROUNDING_VARIANCE, type Rows } from "./model.js";

/**
 * Where some sum of the codes is constant, as when every sample has k units on, an offset can't be told from a
 * shift of all units. So there is one only if the codes leave this share of a constant unexplained.
 */
const OFFSET_ROOM = 0.01;

interface DenseInput {
  readonly rows: Rows;
  /** Per node, what a value of 0 is in the standardized rows. */
  readonly origin: Float64Array;
  readonly units: number;
  readonly codes: Lists;
  /** The standard errors that an edge needs. */
  readonly cut: number;
}

/** Regresses every node on all the units. They then share one matrix, which is inverted once. */
export const refitDensely = defineTask("refitLinearDensely", (input: DenseInput, context): Fit => {
  const { rows, origin, units, codes, cut } = input;
  const { nodes, count } = rows;
  const { inverse, uses, entered } = invertCoUses(context, input);
  const { sums, squares } = sumValues(input);
  const weights = sums.map(() => new Float64Array(nodes));
  for (const i of entered) for (const j of entered) addMultiple(weights[i], sums[j], inverse(i, j));
  for (const i of entered)
    for (let node = 0; node < nodes; node++) squares[node] -= weights[i][node] * sums[i][node];
  const variances = squares.map((left) => Math.max(0, left) / Math.max(1, count - entered.length));

  const all = Int32Array.from(origin.keys());
  const edges = weights.slice(0, units).map((row, unit) => {
    const bar = cut ** 2 * inverse(unit, unit);
    const children = all.filter(
      (node) => row[node] ** 2 > Math.max(bar * variances[node], ROUNDING_VARIANCE),
    );
    return { children, weights: Float32Array.from(children, (node) => row[node]) };
  });
  const rates = uses.slice(0, units).map((used) => used / count);
  const means = origin.map((zero, node) => zero + sums[units][node] / count);
  return { layer: layerOf(edges, rates, nodes), means, variances, codes };
});

/** The offset is a last unit that is always on. Units that the earlier ones predict do not enter. */
function invertCoUses(
  { arena, kernels }: Context,
  { rows, units, codes }: DenseInput,
): { inverse(i: number, j: number): number; uses: number[]; entered: number[] } {
  const size = units + 1;
  const stride = 2 * Math.ceil(size / 2);
  const matrix = arena.zeros(Float64Array, size * stride);
  for (let row = 0; row < rows.count; row++) {
    const code = [...rowOf(codes, row), units];
    for (const i of code) for (const j of code) matrix[i * stride + j]++;
  }
  const inverse = (i: number, j: number): number => matrix[i * stride + j];
  const uses = Array.from({ length: size }, (_, unit) => inverse(unit, unit));
  const entered: number[] = [];
  for (let unit = 0; unit < size; unit++) {
    if (inverse(unit, unit) <= (unit < units ? COLLINEAR : OFFSET_ROOM) * uses[unit]) continue;
    kernels.sweepPivot(matrix, size, stride, unit);
    entered.push(unit);
  }
  return { inverse, uses, entered };
}

/** Per unit and for the offset, the sum of the rows that use it; and each node's sum of squares. */
function sumValues({ rows, origin, units, codes }: DenseInput): {
  sums: Float64Array[];
  squares: Float64Array;
} {
  const { nodes, count, values } = rows;
  const sums = Array.from({ length: units + 1 }, () => new Float64Array(nodes));
  const squares = new Float64Array(nodes);
  const sample = new Float64Array(nodes);
  for (let row = 0; row < count; row++) {
    for (let node = 0; node < nodes; node++) {
      sample[node] = values[row * nodes + node] - origin[node];
      squares[node] += sample[node] * sample[node];
    }
    for (const unit of [...rowOf(codes, row), units]) addMultiple(sums[unit], sample, 1);
  }
  return { sums, squares };
}

function addMultiple(target: Float64Array, source: Float64Array, multiple: number): void {
  for (let i = 0; i < target.length; i++) target[i] += multiple * source[i];
}
