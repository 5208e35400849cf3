// Sets of nodes, as ascending arrays.

export type Sorted = ArrayLike<number> & Iterable<number>;

/** The first position in [start, end) whose item is at least `value`, or `end`. */
export function lowerBound(sorted: ArrayLike<number>, value: number, start = 0, end = sorted.length): number {
  let low = start;
  let high = end;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function has(set: Sorted, item: number): boolean {
  return set[lowerBound(set, item)] === item;
}

export function intersect(first: Sorted, ...others: readonly Sorted[]): Sorted {
  return others.reduce((a, b) => {
    const both: number[] = [];
    for (let i = 0, j = 0; i < a.length && j < b.length; ) {
      if (a[i] < b[j]) i++;
      else if (a[i] > b[j]) j++;
      else both.push(b[j++]);
    }
    return both;
  }, first);
}

/** Each way to take `size` of the items, in their order. */
export function* subsetsOf(items: Sorted, size: number, end = items.length): Generator<number[]> {
  if (size === 0) return yield [];
  for (let last = size - 1; last < end; last++) {
    for (const rest of subsetsOf(items, size - 1, last)) yield [...rest, items[last]];
  }
}

/** The binomial coefficient, for any real `count`. It is 0 where `count` is too small to choose from. */
export function choose(count: number, size: number): number {
  return size === 0 ? 1 : (Math.max(0, count) / size) * choose(count - 1, size - 1);
}
