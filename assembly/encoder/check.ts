/*
 * Decodes a guessed code under ±1 weights and thresholds of 0, and lists its misses. Most guesses are exact, so this
 * works on two integers per node, a quarter of what a repair needs:
 *
 *   | sum: 16 bits | positive parents on: 15 bits | on |  driven cells so far  |
 */
import { Ints } from "../arrays";
import { CANCELLED, DRIVEN, Encoder, Node, ON } from "./state";

const SUM = 0x10000;
const POSITIVE = 2;
const POSITIVE_BITS = 0xfffe;
const IDLE_ONE = 1;
const DRIVEN_ONE = 2 * DRIVEN + 1;

// biome-ignore lint/complexity/noStaticOnlyClass: only methods can be marked @inline
class Cell {
  @inline static step(edge: i32): i32 {
    return SUM + POSITIVE - (-(edge & 1) & (2 * SUM + POSITIVE));
  }

  @inline static classOf(cell: i32): i32 {
    return i32((cell & POSITIVE_BITS) !== 0) + i32(cell >= SUM);
  }
}

function decode(encoder: Encoder, cells: Ints): void {
  const edges = encoder.edges;
  for (let k = 0; k < encoder.codeLength; k++) {
    const end = encoder.edgeStarts[encoder.code[k] + 1];
    let i = encoder.edgeStarts[encoder.code[k]];
    for (; i + 4 <= end; i += 4) {
      const at = edges.at(i);
      const a = load<i32>(at);
      const b = load<i32>(at, 4);
      const c = load<i32>(at, 8);
      const d = load<i32>(at, 12);
      cells[a & ~1] += Cell.step(a);
      cells[b & ~1] += Cell.step(b);
      cells[c & ~1] += Cell.step(c);
      cells[d & ~1] += Cell.step(d);
    }
    for (; i < end; i++) cells[edges[i] & ~1] += Cell.step(edges[i]);
  }
}

/** Whether the ones that this unit alone drives are worth its price. */
function isFirm(encoder: Encoder, cells: Ints, unit: i32): bool {
  let owed = encoder.prices[unit];
  for (let i = encoder.edgeStarts[unit], end = encoder.edgeStarts[unit + 1]; i < end && owed >= 0; i++) {
    const index = encoder.edges[i] >> 1;
    if (cells[2 * index] !== SUM + POSITIVE + ON) continue;
    const node = Node.in(encoder.nodes, index);
    owed -= node.costOf(IDLE_ONE, encoder.caps) - node.costOf(DRIVEN_ONE, encoder.caps);
  }
  return owed < 0;
}

/** Units that only stand in for each other all go, and the repair chooses among them. */
function keepFirmUnits(encoder: Encoder, cells: Ints): void {
  const code = encoder.code;
  const doubtful = encoder.touched;
  let kept = 0;
  let dropped = 0;
  for (let k = 0; k < encoder.codeLength; k++) {
    if (isFirm(encoder, cells, code[k])) code[kept++] = code[k];
    else doubtful[dropped++] = code[k];
  }
  encoder.codeLength = kept;
  for (let k = 0; k < dropped; k++) {
    for (let i = encoder.edgeStarts[doubtful[k]], end = encoder.edgeStarts[doubtful[k] + 1]; i < end; i++) {
      cells[encoder.edges[i] & ~1] -= Cell.step(encoder.edges[i]);
    }
  }
}

/** Marks the ones, and lists those that are not driven. */
function listUnexplained(encoder: Encoder, cells: Ints, ones: Ints, count: i32): void {
  let missed = 0;
  for (let i = 0; i < count; i++) {
    const cell = cells[2 * ones[i]];
    cells[2 * ones[i]] = cell | ON;
    if (cell < SUM) encoder.misses[missed++] = (ones[i] << 2) | Cell.classOf(cell);
  }
  encoder.missCount = missed;
}

/** Lists the driven zeros after the misses so far, adds `weight` to the tallies, and clears the code's cells. */
function drain(encoder: Encoder, cells: Ints, weight: i32): void {
  const edges = encoder.edges;
  let count = encoder.missCount;
  for (let k = 0; k < encoder.codeLength; k++) {
    const unit = encoder.code[k];
    for (let i = encoder.edgeStarts[unit], end = encoder.edgeStarts[unit + 1]; i < end; i++) {
      const at = cells.at(edges[i] & ~1);
      const cell = load<i32>(at);
      const driven = i32(cell >= SUM);
      store<i32>(at, 0);
      store<i32>(at, load<i32>(at, 4) + (driven & weight), 4);
      // One rare branch finds both a driven zero and a cancelled cell.
      if (i32((cell & POSITIVE_BITS) !== 0) <= (driven & cell)) continue;
      if (driven) encoder.misses[count++] = ((edges[i] >> 1) << 2) | DRIVEN;
      else Node.in(encoder.nodes, edges[i] >> 1).tally(CANCELLED, weight);
    }
  }
  encoder.missCount = count;
}

/**
 * Trims the code in hand to its firm units, and lists what those get wrong of a sample's ones. The cells are all zero.
 * Returns whether the code stands: every unit was firm and every 1 is driven. A missed zero then calls for an edge,
 * or is noise, and no other code would mend it.
 */
export function checkCode(encoder: Encoder, cells: Ints, ones: Ints, count: i32, tally: bool): bool {
  const misses = encoder.misses;
  const guessed = encoder.codeLength;
  decode(encoder, cells);
  listUnexplained(encoder, cells, ones, count);
  keepFirmUnits(encoder, cells);
  if (encoder.codeLength < guessed) listUnexplained(encoder, cells, ones, count);
  const missed = encoder.missCount;
  drain(encoder, cells, i32(tally));
  for (let i = 0; i < missed; i++) cells[2 * (misses[i] >> 2)] = 0;
  return missed === 0 && encoder.codeLength === guessed;
}
