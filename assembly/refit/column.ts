/*
 * One node's cells over all the working samples, under a set of ±1 edges that can be changed. A cell is one integer:
 *
 *   | sum: 16 bits | positive parents on: 14 bits | listed | miss |
 *
 * Its bit is not stored: the node is on where it is driven or misses, but not both. So a column is built by adding
 * up its parents' uses and marking its misses. A cell's outcome is 2 × its class + its bit.
 */
import { Ints } from "../arrays";

const MISS = 1;
const LISTED = 2;
const POSITIVE = 4;
const POSITIVE_BITS = 0xfffc;
const SUM = 0x10000;

export const IDLE = 0;
export const CANCELLED = 1;
export const DRIVEN = 2;
export const DRIVEN_ZERO = 2 * DRIVEN;
export const DRIVEN_ONE = 2 * DRIVEN + 1;
const OUTCOMES = 6;

/** Clearing every cell beats a walk to the used ones, up to this many cells per use. */
const FILLED_PER_USE = 16;

/** An edge is 2 × unit + 1 if it is negative. */
@unmanaged
export class Column {
  edgeCount: i32;
  listCount: i32;
  threshold: i32;
  samples: i32;
  useStarts: Ints;
  uses: Ints;
  cells: Ints;
  edges: Ints;
  /** The samples whose cells are marked as listed. Every miss is among them. */
  list: Ints;
  /** The cells per outcome, and how the edge last tried would change that. */
  tally: Ints;
  change: Ints;

  @inline get misses(): i32 {
    return this.tally[1] + this.tally[3] + this.tally[DRIVEN_ZERO];
  }

  @inline usesOf(edge: i32): i32 {
    return this.useStarts[(edge >> 1) + 1] - this.useStarts[edge >> 1];
  }

  @inline classOf(cell: i32): i32 {
    return i32((cell & POSITIVE_BITS) !== 0) + i32(cell >> 16 > this.threshold);
  }

  /** What adding (direction 1) or removing (−1) an edge adds to the cells of its unit's samples. */
  @inline stepOf(edge: i32, direction: i32): i32 {
    return direction * (edge & 1 ? -SUM : SUM + POSITIVE);
  }
}

/** Leaves every cell 0. */
export function clearColumn(column: Column): void {
  const cells = column.cells;
  const uses = column.uses;
  let used = column.listCount;
  for (let k = 0; k < column.edgeCount; k++) used += column.usesOf(column.edges[k]);
  if (used > column.samples / FILLED_PER_USE) {
    memory.fill(cells.at(0), 0, (<usize>column.samples) << 2);
    return;
  }
  for (let i = 0; i < column.listCount; i++) cells[column.list[i]] = 0;
  for (let k = 0; k < column.edgeCount; k++) {
    const unit = column.edges[k] >> 1;
    for (let i = column.useStarts[unit], end = column.useStarts[unit + 1]; i < end; i++) cells[uses[i]] = 0;
  }
}

/** Builds a clear column from its edges, and from its misses in `list`. */
export function fillColumn(column: Column): void {
  const cells = column.cells;
  const uses = column.uses;
  for (let i = 0; i < column.listCount; i++) cells[column.list[i]] = LISTED | MISS;
  for (let k = 0; k < column.edgeCount; k++) {
    const unit = column.edges[k] >> 1;
    const step = column.stepOf(column.edges[k], 1);
    const end = column.useStarts[unit + 1];
    let i = column.useStarts[unit];
    for (; i + 4 <= end; i += 4) {
      const at = uses.at(i);
      const a = load<i32>(at);
      const b = load<i32>(at, 4);
      const c = load<i32>(at, 8);
      const d = load<i32>(at, 12);
      cells[a] += step;
      cells[b] += step;
      cells[c] += step;
      cells[d] += step;
    }
    for (; i < end; i++) cells[uses[i]] += step;
  }
}

/** Records that cells go up from a class to the next (direction 1), or come down to it (−1). */
function move(change: Ints, lower: i32, direction: i32, zeros: i32, ones: i32): void {
  change[2 * lower] -= direction * zeros;
  change[2 * lower + 1] -= direction * ones;
  change[2 * lower + 2] += direction * zeros;
  change[2 * lower + 3] += direction * ones;
}

/**
 * Sets `change` for adding (direction 1) or removing (−1) an edge, over its unit's first `maxUses` samples. Gives
 * up, and returns false, once that makes more than `maxBroken` right cells wrong.
 */
export function tryEdge(column: Column, edge: i32, direction: i32, maxBroken: i32, maxUses: i32): bool {
  const cells = column.cells;
  const uses = column.uses;
  const step = column.stepOf(edge, direction);
  const steps = i32x4.splat(step);
  const threshold = i32x4.splat(column.threshold);
  // Where no positive parent is on, or only this one, a positive edge also decides whether the cell is idle.
  const lone = i32x4.splat(POSITIVE * i32(direction < 0));
  const positiveBits = i32x4.splat(POSITIVE_BITS);
  const start = column.useStarts[edge >> 1];
  const end = start + min(column.usesOf(edge), maxUses);
  let mended = 0;
  let broken = 0;
  let reached = 0;
  let reachedOnes = 0;
  for (let i = start; i < end; i += 4) {
    // Past the row's end come other samples, or the zeros that follow `uses`.
    const at = uses.at(i);
    let four = v128.load32_zero(cells.at(load<i32>(at)));
    four = v128.load32_lane(cells.at(load<i32>(at, 4)), four, 1);
    four = v128.load32_lane(cells.at(load<i32>(at, 8)), four, 2);
    four = v128.load32_lane(cells.at(load<i32>(at, 12)), four, 3);
    const lanes = (1 << min(4, end - i)) - 1;
    const driven = i32x4.gt_s(i32x4.shr_s(four, 16), threshold);
    const misses = i32x4.bitmask(i32x4.shl(four, 31));
    const after = i32x4.gt_s(i32x4.shr_s(i32x4.add(four, steps), 16), threshold);
    const switched = i32x4.bitmask(v128.xor(driven, after)) & lanes;
    mended += popcnt(switched & misses);
    broken += popcnt(switched & ~misses);
    if (broken > maxBroken) return false;
    if (edge & 1) continue;
    const alone = i32x4.bitmask(i32x4.eq(v128.and(four, positiveBits), lone)) & lanes;
    reached += popcnt(alone);
    reachedOnes += popcnt(alone & (misses ^ i32x4.bitmask(driven)));
  }
  const change = column.change;
  for (let outcome = 0; outcome < OUTCOMES; outcome++) change[outcome] = 0;
  move(change, IDLE, direction, reached - reachedOnes, reachedOnes);
  if (step > 0) move(change, CANCELLED, 1, broken, mended);
  else move(change, CANCELLED, -1, mended, broken);
  return true;
}

/** Makes the change that was tried last, over all the unit's samples. */
export function applyEdge(column: Column, edge: i32, direction: i32): void {
  const cells = column.cells;
  const uses = column.uses;
  const step = column.stepOf(edge, direction);
  const threshold = column.threshold;
  for (let i = column.useStarts[edge >> 1], end = column.useStarts[(edge >> 1) + 1]; i < end; i++) {
    const sample = uses[i];
    let cell = cells[sample];
    cell = (cell + step) ^ i32(cell >> 16 > threshold !== (cell + step) >> 16 > threshold);
    if ((cell & (LISTED | MISS)) === MISS) {
      cell |= LISTED;
      column.list[column.listCount++] = sample;
    }
    cells[sample] = cell;
  }
  for (let outcome = 0; outcome < OUTCOMES; outcome++) column.tally[outcome] += column.change[outcome];
  const edges = column.edges;
  if (direction > 0) {
    edges[column.edgeCount++] = edge;
    return;
  }
  let place = 0;
  while (edges[place] !== edge) place++;
  memory.copy(edges.at(place), edges.at(place + 1), (--column.edgeCount - place) << 2);
}

/** Adds or removes an edge, whatever it breaks. */
export function forceEdge(column: Column, edge: i32, direction: i32): void {
  tryEdge(column, edge, direction, column.samples, column.samples);
  applyEdge(column, edge, direction);
}

/** Cuts the list down to the misses. */
export function keepMisses(column: Column): void {
  const cells = column.cells;
  const list = column.list;
  let count = 0;
  for (let i = 0, end = column.listCount; i < end; i++) {
    const sample = list[i];
    const cell = cells[sample];
    cells[sample] = (cell & ~LISTED) | ((cell & MISS) << 1);
    list[count] = sample;
    count += cell & MISS;
  }
  column.listCount = count;
}

/** Extends the list to every sample in which the node or one of its parents is on. */
export function listTouched(column: Column): void {
  const cells = column.cells;
  const uses = column.uses;
  const list = column.list;
  let count = column.listCount;
  for (let k = 0; k < column.edgeCount; k++) {
    const unit = column.edges[k] >> 1;
    for (let i = column.useStarts[unit], end = column.useStarts[unit + 1]; i < end; i++) {
      const sample = uses[i];
      const cell = cells[sample];
      cells[sample] = cell | LISTED;
      list[count] = sample;
      count += i32((cell & LISTED) === 0);
    }
  }
  column.listCount = count;
}

export function setThreshold(column: Column, threshold: i32): void {
  listTouched(column);
  const cells = column.cells;
  const old = column.threshold;
  let zeros = 0;
  let ones = 0;
  for (let i = 0, end = column.listCount; i < end; i++) {
    const cell = cells[column.list[i]];
    const driven = i32(cell >> 16 > old);
    const switched = driven ^ i32(cell >> 16 > threshold);
    ones += switched & (driven ^ cell);
    zeros += switched & ~(driven ^ cell);
    cells[column.list[i]] = cell ^ switched;
  }
  move(column.tally, CANCELLED, threshold < old ? 1 : -1, zeros, ones);
  column.threshold = threshold;
}
