/*
 * A threshold layer of ±1 weights, 128 samples at a time: a vector holds one bit of a counter for each sample.
 *
 * A node's sum is above its threshold when its votes (positive parents that are on, and negative ones that are
 * off) pass its bar: the number of its negative parents plus the threshold, rounded down. So its 8-bit counter
 * starts at 255 less the bar, and the node is on where the counter overflows. At a bar of −1 it has already.
 *
 *   votes   | nobody | unit 0 on | unit 0 off | unit 1 on | unit 1 off | …      a vector each
 *   voters  per node, the indices of its votes, filled up to a multiple of 8 with nobody's
 */
import { Floats, Ints, Vectors } from "../arrays";
import { Bits } from "../bits";
import { drainOnes } from "./bitmap";

const COUNTER_MAX = 255;

/**
 * Turns a layer's edges into each node's voters, and sets its bar. `thresholds` is null if all are 0. `voters`
 * has room for the edges and 7 more per node. False if a weight is not ±1, or a bar is too high for a counter.
 */
export function listVoters(
  edgeStarts: Ints,
  children: Ints,
  weights: Floats,
  thresholds: usize,
  units: i32,
  nodes: i32,
  bars: Ints,
  voterStarts: Ints,
  voters: Ints,
): bool {
  memory.fill(bars.at(0), 0, nodes << 2);
  memory.fill(voterStarts.at(0), 0, (nodes + 1) << 2);
  for (let edge = 0, edges = edgeStarts[units]; edge < edges; edge++) {
    if (abs(weights[edge]) !== 1) return false;
    voterStarts[children[edge] + 1] += 1;
    bars[children[edge]] += i32(weights[edge] < 0);
  }
  // Each node's entry points past its filling, and reaches the node's end as its voters are written.
  for (let node = 0, start = 0; node < nodes; node++) {
    const threshold: f64 = thresholds ? floor(changetype<Floats>(thresholds)[node]) : 0;
    const bar = max<f64>(-1, threshold + bars[node]);
    if (bar > COUNTER_MAX) return false;
    bars[node] = <i32>bar;
    const parents = voterStarts[node + 1];
    const filling = -parents & 7;
    for (let i = 0; i < filling; i++) voters[start + i] = 0;
    voterStarts[node + 1] = start + filling;
    start += filling + parents;
  }
  for (let unit = 0; unit < units; unit++) {
    for (let edge = edgeStarts[unit], end = edgeStarts[unit + 1]; edge < end; edge++) {
      const place = voterStarts[children[edge] + 1];
      voters[place] = 1 + 2 * unit + i32(weights[edge] < 0);
      voterStarts[children[edge] + 1] = place + 1;
    }
  }
  return true;
}

/**
 * Lists, for up to 128 rows, the nodes that are on. `votes` comes zeroed. `tile` is 32 vectors of scratch
 * space, and `bitmaps` is 128 zeroed rows of `stride` words, each with room for whole groups of 128 nodes.
 */
export function slicedRows(
  bars: Ints,
  voterStarts: Ints,
  voters: Ints,
  units: i32,
  nodes: i32,
  codeStarts: Ints,
  codes: Ints,
  rows: i32,
  votes: Vectors,
  tile: Vectors,
  bitmaps: Ints,
  stride: i32,
  onStarts: Ints,
  on: Ints,
): void {
  castVotes(codeStarts, codes, rows, units, votes);
  for (let first = 0; first < nodes; first += 16) {
    for (let node = first; node < first + 16; node++) {
      tile[node - first] =
        node < nodes
          ? tally(votes, voters, voterStarts[node], voterStarts[node + 1], COUNTER_MAX - bars[node])
          : i32x4.splat(0);
    }
    spreadTile(tile, bitmaps.at(0) + <usize>(first >> 3), stride << 2);
  }
  onStarts[0] = 0;
  for (let row = 0; row < rows; row++) {
    onStarts[row + 1] = drainOnes(changetype<Ints>(bitmaps.at(row * stride)), nodes, on, onStarts[row]);
  }
}

function castVotes(codeStarts: Ints, codes: Ints, rows: i32, units: i32, votes: Vectors): void {
  const words = changetype<Ints>(votes);
  for (let row = 0; row < rows; row++) {
    for (let i = codeStarts[row], end = codeStarts[row + 1]; i < end; i++) {
      words[4 * (1 + 2 * codes[i]) + (row >> 5)] |= 1 << row;
    }
  }
  for (let unit = 0; unit < units; unit++) votes[2 + 2 * unit] = v128.not(votes[1 + 2 * unit]);
}

/** The samples in which a counter overflows, from `initial`, as it adds the votes of these voters. */
function tally(votes: Vectors, voters: Ints, start: i32, end: i32, initial: i32): v128 {
  let ones = Bits.everywhere(initial, 0);
  let twos = Bits.everywhere(initial, 1);
  let fours = Bits.everywhere(initial, 2);
  // The upper five bits change slowly, by a ripple.
  let bit3 = Bits.everywhere(initial, 3);
  let bit4 = Bits.everywhere(initial, 4);
  let bit5 = Bits.everywhere(initial, 5);
  let bit6 = Bits.everywhere(initial, 6);
  let bit7 = Bits.everywhere(initial, 7);
  let overflow = Bits.everywhere(initial, 8);
  for (let i = start; i < end; i += 8) {
    const at = voters.at(i);
    let a = votes[load<i32>(at)];
    let b = votes[load<i32>(at, 4)];
    let twosA = Bits.carry(ones, a, b);
    ones = Bits.sum(ones, a, b);
    a = votes[load<i32>(at, 8)];
    b = votes[load<i32>(at, 12)];
    let twosB = Bits.carry(ones, a, b);
    ones = Bits.sum(ones, a, b);
    const foursA = Bits.carry(twos, twosA, twosB);
    twos = Bits.sum(twos, twosA, twosB);

    a = votes[load<i32>(at, 16)];
    b = votes[load<i32>(at, 20)];
    twosA = Bits.carry(ones, a, b);
    ones = Bits.sum(ones, a, b);
    a = votes[load<i32>(at, 24)];
    b = votes[load<i32>(at, 28)];
    twosB = Bits.carry(ones, a, b);
    ones = Bits.sum(ones, a, b);
    const foursB = Bits.carry(twos, twosA, twosB);
    twos = Bits.sum(twos, twosA, twosB);

    let carry = Bits.carry(fours, foursA, foursB);
    fours = Bits.sum(fours, foursA, foursB);
    bit3 = v128.xor(bit3, carry);
    carry = v128.andnot(carry, bit3);
    bit4 = v128.xor(bit4, carry);
    carry = v128.andnot(carry, bit4);
    bit5 = v128.xor(bit5, carry);
    carry = v128.andnot(carry, bit5);
    bit6 = v128.xor(bit6, carry);
    carry = v128.andnot(carry, bit6);
    bit7 = v128.xor(bit7, carry);
    overflow = v128.or(overflow, v128.andnot(carry, bit7));
  }
  return overflow;
}

/** Writes 16 nodes' vectors as 16 bits in each of 128 rows, which start at `to` and lie `stride` bytes apart. */
function spreadTile(tile: Vectors, to: usize, stride: i32): void {
  // Four perfect shuffles, to the tile's other half and back, transpose its 16 × 16 bytes.
  for (let round = 0, from = 0; round < 4; round++, from ^= 16) {
    for (let i = 0; i < 8; i++) {
      const a = tile[from + i];
      const b = tile[from + i + 8];
      tile[(from ^ 16) + 2 * i] = i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      tile[(from ^ 16) + 2 * i + 1] = i8x16.shuffle(
        a,
        b,
        8,
        24,
        9,
        25,
        10,
        26,
        11,
        27,
        12,
        28,
        13,
        29,
        14,
        30,
        15,
        31,
      );
    }
  }
  for (let group = 0; group < 16; group++) {
    let bytes = tile[group];
    for (let row = 8 * group + 7; row >= 8 * group; row--) {
      store<u16>(to + <usize>(row * stride), i8x16.bitmask(bytes));
      bytes = i8x16.add(bytes, bytes);
    }
  }
}
