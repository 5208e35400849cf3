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

/** The same for a bitmap of few ones, given its `count` words that have any. */
export function drainWords(bitmap: Ints, words: Ints, count: i32, list: Ints, before: i32): i32 {
  let length = before;
  for (let i = 0; i < count; i++) {
    const index = words[i];
    let word = bitmap[index];
    bitmap[index] = 0;
    const next = list.at(length);
    length += popcnt(word);
    // Two at a time, since a second is too common to guess.
    for (let at = next; word !== 0; at += 8) {
      store<i32>(at, 32 * index + ctz(word));
      word &= word - 1;
      store<i32>(at, 32 * index + ctz(word), 4);
      word &= word - 1;
    }
  }
  return length;
}
