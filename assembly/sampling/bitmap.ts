import { Ints } from "../arrays";

/**
 * Moves the ones of a bitmap of whole vectors to the end of `list`, as positions, and gives its new length.
 * Positions are written four at a time, which spares most branches, so `list` needs room for four more.
 */
export function drainOnes(bitmap: Ints, bits: i32, list: Ints, length: i32): i32 {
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
    v128.store(bitmap.at(first >> 5), i32x4.splat(0));
  }
  return length;
}
