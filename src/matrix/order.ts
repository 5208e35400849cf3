/** The numbers below `count`, by falling `value`. */
export function descending(count: number, value: (index: number) => number): Int32Array {
  const values = Float64Array.from({ length: count }, (_, index) => value(index));
  return Int32Array.from(values.keys()).sort((a, b) => values[b] - values[a] || a - b);
}
