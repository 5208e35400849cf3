import { Ints } from "../arrays";

/**
 * Appends the positions of a bitmap's ones to `list`, and gives its new length. The bitmap is whole vectors.
 * Positions are written four at a time, which spares most branches, so `list` needs room for four more.
 */
export function listOnes(bitmap: Ints, bits: i32, list: Ints, length: i32): i32 {
  for (let first = 0; first < bits; first += 128) {
    if (!v128.any_true(v128.load(bitmap.at(first >> 5)))) continue;
    for (let base = first; base < first + 128; base += 64) {
      let word = load<i64>(bitmap.at(base >> 5));
      let next = list.at(length);
      length += <i32>popcnt(word);
      do {
        store<i32>(next, base + <i32>ctz(word));
        word &= word - 1;
        store<i32>(next, base + <i32>ctz(word), 4);
        word &= word - 1;
        store<i32>(next, base + <i32>ctz(word), 8);
        word &= word - 1;
        store<i32>(next, base + <i32>ctz(word), 12);
        word &= word - 1;
        next += 16;
      } while (word !== 0);
    }
  }
  return length;
}
