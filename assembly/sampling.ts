import { Floats, Ints } from "./arrays";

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

/**
 * Lists, per row, the nodes whose sum is above 0. `sums` (a float per node) and `marks` (a bit per node) are
 * scratch space that comes and goes zeroed.
 */
export function thresholdRows(
  edgeStarts: Ints,
  children: Ints,
  weights: Floats,
  nodes: i32,
  codeStarts: Ints,
  codes: Ints,
  rows: i32,
  sums: Floats,
  marks: Ints,
  onStarts: Ints,
  on: Ints,
): void {
  let length = 0;
  onStarts[0] = 0;
  for (let row = 0; row < rows; row++) {
    for (let i = codeStarts[row], codeEnd = codeStarts[row + 1]; i < codeEnd; i++) {
      const unit = codes[i];
      for (let edge = edgeStarts[unit], end = edgeStarts[unit + 1]; edge < end; edge++) {
        const child = children[edge];
        sums[child] += weights[edge];
        marks[child >> 5] |= 1 << child;
      }
    }
    for (let word = 0; word << 5 < nodes; word++) {
      for (let bits = marks[word]; bits !== 0; bits &= bits - 1) {
        const node = (word << 5) + ctz(bits);
        on[length] = node;
        length += i32(sums[node] > 0);
        sums[node] = 0;
      }
      marks[word] = 0;
    }
    onStarts[row + 1] = length;
  }
}
