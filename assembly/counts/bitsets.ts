// Pair counts on bitsets, by the method of Four Russians.
//
// A block holds 128 samples as 16 bytes per node. A strip is 64 consecutive nodes. For each of the 16 bytes,
// a table says how many ones each possible value shares with each node of the strip:
//
//   block   [node][byte]          8 samples
//   tables  [byte][value][lane]   popcount(value & block[strip + lane][byte])
//
// One row of a table thus counts 8 samples for 64 pairs, in four vector additions.

import { Bytes, Ints, Vectors } from "../arrays";

const LANES = 64;
const BLOCK_BYTES = 16;
const TABLE_BYTES = 256 * LANES;

/** Sets the bits of the next 128 rows of `items`, from `at` on, in a zeroed block. Returns where it stopped. */
export function packRows(items: Ints, at: i32, length: i32, block: Bytes): i32 {
  for (let row = 0; row < 8 * BLOCK_BYTES && at < length; row++) {
    const column = changetype<Bytes>(block.at(row >> 3));
    const bit = 1 << (row & 7);
    for (let node = items[at++]; node >= 0; node = items[at++]) column[node * BLOCK_BYTES] |= bit;
  }
  return at;
}

/** Fills one byte's table. Each bit doubles it: a value with that bit is the value without, plus the bit. */
function fillTable(column: Bytes, nodes: i32, table: Vectors): void {
  const lanes = changetype<Bytes>(table);
  for (let lane = 0; lane < LANES; lane++) lanes[lane] = lane < nodes ? column[lane * BLOCK_BYTES] : 0;
  const bytes0 = table[0];
  const bytes1 = table[1];
  const bytes2 = table[2];
  const bytes3 = table[3];
  memory.fill(lanes.at(0), 0, LANES);
  const one = i8x16.splat(1);
  for (let bit = 0; bit < 8; bit++) {
    const bits0 = v128.and(i16x8.shr_u(bytes0, bit), one);
    const bits1 = v128.and(i16x8.shr_u(bytes1, bit), one);
    const bits2 = v128.and(i16x8.shr_u(bytes2, bit), one);
    const bits3 = v128.and(i16x8.shr_u(bytes3, bit), one);
    const half = lanes.at(LANES << bit);
    for (let from = lanes.at(0), to = half; from < half; from += LANES, to += LANES) {
      v128.store(to, i8x16.add(v128.load(from), bits0));
      v128.store(to, i8x16.add(v128.load(from, 16), bits1), 16);
      v128.store(to, i8x16.add(v128.load(from, 32), bits2), 32);
      v128.store(to, i8x16.add(v128.load(from, 48), bits3), 48);
    }
  }
}

/** Adds a block's counts of (node, lane) to the 16-bit `sums`. The strip is the block's first 64 nodes. */
export function addStripCounts(block: Bytes, nodes: i32, tables: Bytes, sums: usize): void {
  for (let byte = 0; byte < BLOCK_BYTES; byte++) {
    fillTable(changetype<Bytes>(block.at(byte)), nodes, changetype<Vectors>(tables.at(byte * TABLE_BYTES)));
  }
  for (let node = 0; node < nodes; node++, sums += 2 * LANES) {
    let sum0 = i8x16.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let table = tables.at(0);
    for (let at = block.at(node * BLOCK_BYTES), end = at + BLOCK_BYTES; at < end; at += 2) {
      const even = table + <usize>load<u8>(at) * LANES;
      const odd = table + <usize>load<u8>(at, 1) * LANES;
      sum0 = i8x16.add(sum0, i8x16.add(v128.load(even), v128.load(odd, TABLE_BYTES)));
      sum1 = i8x16.add(sum1, i8x16.add(v128.load(even, 16), v128.load(odd, TABLE_BYTES + 16)));
      sum2 = i8x16.add(sum2, i8x16.add(v128.load(even, 32), v128.load(odd, TABLE_BYTES + 32)));
      sum3 = i8x16.add(sum3, i8x16.add(v128.load(even, 48), v128.load(odd, TABLE_BYTES + 48)));
      table += 2 * TABLE_BYTES;
    }
    addBytes(sums, sum0);
    addBytes(sums + 32, sum1);
    addBytes(sums + 64, sum2);
    addBytes(sums + 96, sum3);
  }
}

function addBytes(sums: usize, bytes: v128): void {
  v128.store(sums, i16x8.add(v128.load(sums), i16x8.extend_low_i8x16_u(bytes)));
  v128.store(sums, i16x8.add(v128.load(sums, 16), i16x8.extend_high_i8x16_u(bytes)), 16);
}

/** Moves the 16-bit `sums` of (node, lane) into the 32-bit `totals` of (lane, node), and zeroes them. */
export function flushStripCounts(sums: usize, nodes: i32, totals: Ints, stride: i32): void {
  for (let node = 0, at = sums; node < nodes; node++) {
    for (let lane = 0; lane < LANES; lane++, at += 2) totals[lane * stride + node] += load<u16>(at);
  }
  memory.fill(sums, 0, <usize>nodes * 2 * LANES);
}
