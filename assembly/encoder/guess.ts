/*
 * The paper's tied-weight encoder, on 128 samples at once: a vector holds one bit for each of them. A unit is
 * guessed to be on where five eighths of its probes are, and its probes are up to 16 of its positive children.
 */
import { Ints, Vectors } from "../arrays";
import { Bits } from "../bits";
import { Encoder } from "./state";

const PROBES = 16;
const LANES = 128;

@unmanaged
export class Guesses {
  /** Per node, the samples in which it is on. One more vector, always empty, stands for a probe that a unit lacks. */
  ones: Vectors;
  /** Per unit its first four probes, and then per unit the others, which few units need. */
  probes: Ints;
  /** Per sample, how many units are guessed, and `room` places for them. */
  counts: Ints;
  units: Ints;
  room: i32;
  /** Per node, the two integers of `checkCode`. */
  cells: Ints;
}

function placeOf(units: i32, unit: i32, probe: i32): i32 {
  return probe < 4 ? 4 * unit + probe : 4 * units + (PROBES - 4) * unit + probe - 4;
}

/** Takes each unit's probes at even steps, since neighbouring columns are often alike. */
export function pickProbes(encoder: Encoder, guesses: Guesses, nodes: i32): void {
  for (let unit = 0; unit < encoder.units; unit++) {
    const size = encoder.sizes[unit];
    let picked = 0;
    for (let i = encoder.edgeStarts[unit], due = 0; i < encoder.edgeStarts[unit + 1]; i++) {
      if (encoder.edges[i] & 1) continue;
      due += min(size, PROBES);
      if (due < size) continue;
      due -= size;
      guesses.probes[placeOf(encoder.units, unit, picked++)] = encoder.edges[i] >> 1;
    }
    for (; picked < PROBES; picked++) guesses.probes[placeOf(encoder.units, unit, picked)] = nodes;
  }
}

function transpose(starts: Ints, items: Ints, rows: i32, ones: Vectors): void {
  for (let row = 0; row < rows; row++) {
    const words = changetype<Ints>(changetype<Ints>(ones).at(row >> 5));
    const bit = 1 << row;
    const end = starts[row + 1];
    let i = starts[row];
    for (; i + 4 <= end; i += 4) {
      const at = items.at(i);
      const a = load<i32>(at) << 2;
      const b = load<i32>(at, 4) << 2;
      const c = load<i32>(at, 8) << 2;
      const d = load<i32>(at, 12) << 2;
      words[a] |= bit;
      words[b] |= bit;
      words[c] |= bit;
      words[d] |= bit;
    }
    for (; i < end; i++) words[items[i] << 2] |= bit;
  }
}

function record(guesses: Guesses, unit: i32, samples: i64, first: i32): void {
  for (let bits = samples; bits !== 0; bits &= bits - 1) {
    const row = first + <i32>ctz(bits);
    const count = guesses.counts[row];
    if (count === guesses.room) continue;
    guesses.units[row * guesses.room + count] = unit;
    guesses.counts[row] = count + 1;
  }
}

/** Lists, ascending, the units that are guessed to be on in each of up to 128 rows of ones. */
export function guessCodes(
  encoder: Encoder,
  guesses: Guesses,
  starts: Ints,
  items: Ints,
  rows: i32,
  nodes: i32,
): void {
  const on = guesses.ones;
  memory.fill(changetype<usize>(on), 0, (<usize>nodes) << 4);
  memory.fill(guesses.counts.at(0), 0, LANES << 2);
  transpose(starts, items, rows, on);
  for (let unit = 0, units = encoder.units; unit < units; unit++) {
    let at = guesses.probes.at(4 * unit);
    const a = on[load<i32>(at)];
    const b = on[load<i32>(at, 4)];
    const c = on[load<i32>(at, 8)];
    const d = on[load<i32>(at, 12)];
    // In a very sparse layer, most units lack two of their first four probes in all the samples.
    let twos = Bits.carry(a, b, c);
    let ones = Bits.sum(a, b, c);
    const hopeful = v128.or(twos, v128.and(ones, d));
    if (!v128.any_true(hopeful)) continue;
    let fours = v128.and(twos, v128.and(ones, d));
    twos = v128.xor(hopeful, fours);
    ones = v128.xor(ones, d);
    let eights = v128.xor(a, a);
    let sixteens = eights;
    at = guesses.probes.at(placeOf(units, unit, 4));
    for (const end = at + 4 * PROBES - 16; at < end; at += 16) {
      const e = on[load<i32>(at)];
      const f = on[load<i32>(at, 4)];
      const g = on[load<i32>(at, 8)];
      const h = on[load<i32>(at, 12)];
      const twosA = Bits.carry(ones, e, f);
      ones = Bits.sum(ones, e, f);
      const twosB = Bits.carry(ones, g, h);
      ones = Bits.sum(ones, g, h);
      let carry = Bits.carry(twos, twosA, twosB);
      twos = Bits.sum(twos, twosA, twosB);
      fours = v128.xor(fours, carry);
      carry = v128.andnot(carry, fours);
      eights = v128.xor(eights, carry);
      sixteens = v128.or(sixteens, v128.andnot(carry, eights));
    }
    // The count is enough where adding the rest of 16 to it carries.
    const rest = PROBES - ((5 * min(encoder.sizes[unit], PROBES) + 7) >> 3);
    let carry = v128.and(ones, Bits.everywhere(rest, 0));
    carry = Bits.carry(carry, twos, Bits.everywhere(rest, 1));
    carry = Bits.carry(carry, fours, Bits.everywhere(rest, 2));
    carry = Bits.carry(carry, eights, Bits.everywhere(rest, 3));
    const guessed = v128.and(hopeful, v128.or(carry, sixteens));
    record(guesses, unit, i64x2.extract_lane(guessed, 0), 0);
    record(guesses, unit, i64x2.extract_lane(guessed, 1), 64);
  }
}
