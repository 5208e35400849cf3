/** Every set of `order` nodes with its count, as sorted rows of [...nodes, count], by trying each row's subsets. */
export function naiveSets(rows, order, minCount = 1) {
  const columns = rows[0].length;
  const counts = new Map();
  const visit = (ones, from, left, key) => {
    if (left === 0) counts.set(key, (counts.get(key) ?? 0) + 1);
    else for (let i = from; i < ones.length; i++) visit(ones, i + 1, left - 1, key * columns + ones[i]);
  };
  for (const row of rows) visit(onesOf(row), 0, order, 0);
  const nodesOf = (key) =>
    Array.from({ length: order }, (_, i) => Math.floor(key / columns ** (order - 1 - i)) % columns);
  return [...counts]
    .filter(([, count]) => count >= minCount)
    .sort(([a], [b]) => a - b)
    .map(([key, count]) => [...nodesOf(key), count]);
}

export function onesOf(row) {
  return row.flatMap((value, column) => (value ? [column] : []));
}

export function tableOf({ order, nodes, counts }) {
  return Array.from(counts, (count, i) => [...nodes.subarray(order * i, order * (i + 1)), count]);
}
