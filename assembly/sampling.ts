import { Floats, Ints } from "./arrays";

export { scatterRows } from "./sampling/scatter";
export { listVoters, slicedRows } from "./sampling/sliced";

/** Adds the weights of each row's active units to that row of `sums`, which is rows × nodes. */
export function linearRows(
  edgeStarts: Ints,
  children: Ints,
  weights: Floats,
  nodes: i32,
  codeStarts: Ints,
  codes: Ints,
  rows: i32,
  sums: Floats,
): void {
  for (let row = 0; row < rows; row++) {
    const rowSums = changetype<Floats>(sums.at(row * nodes));
    for (let i = codeStarts[row], codeEnd = codeStarts[row + 1]; i < codeEnd; i++) {
      const unit = codes[i];
      for (let edge = edgeStarts[unit], end = edgeStarts[unit + 1]; edge < end; edge++) {
        rowSums[children[edge]] += weights[edge];
      }
    }
  }
}
