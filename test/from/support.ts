import { batches, decode, encode, toSamples } from "../../src/index.js";
import { Random } from "../../src/random.js";

/** Each role has four permissions of its own, such as "a0" to "a3". */
export function rolesOf(letters) {
  return Object.fromEntries([...letters].map((letter) => [letter, [0, 1, 2, 3].map((i) => letter + i)]));
}

/** Rows that each hold some roles. A permission is on with the first chance if a role has it, and else the second. */
export function tableOf(roles, count, { seed = 1, labels, chances = [1, 0] } = {}) {
  const random = new Random(seed);
  const columns = labels ?? [...new Set(Object.values(roles).flat())];
  const rows = Array.from({ length: count }, () => {
    const held = Object.values(roles).flatMap((children) => (random.uniform() < 0.2 ? children : []));
    return columns.map((column) => Number(random.uniform() < chances[held.includes(column) ? 0 : 1]));
  });
  return toSamples(rows, { labels: columns });
}

/** Per unit of layer 0, the sorted names of the children on which it has at least this weight. */
export function childrenOf({ layers: [{ units, indptr, indices, weights }], labels }, least = 1) {
  return Array.from({ length: units }, (_, unit) =>
    [...indices.subarray(indptr[unit], indptr[unit + 1])]
      .filter((_, i) => weights[indptr[unit] + i] >= least)
      .map((node) => labels[node])
      .sort(),
  );
}

/** Per row, the sorted names of its ones. */
export async function namesIn(samples) {
  const all = [];
  for await (const { rows, indptr, indices } of batches(samples)) {
    for (let row = 0; row < rows; row++)
      all.push(
        [...indices.subarray(indptr[row], indptr[row + 1])].map((node) => samples.labels[node]).sort(),
      );
  }
  return all;
}

export async function rebuilt(net, samples) {
  return namesIn(await decode(net, await encode(net, samples, { onWarning() {} })));
}
