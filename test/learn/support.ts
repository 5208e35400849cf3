import { generate, learn, sample, score } from "../../src/index.js";

/** Plants a net, samples it and learns it back. */
export async function relearn(shape, sampling, options = {}) {
  const truth = await generate({ seed: 5, ...shape });
  const samples = await sample(truth, { seed: 6, ...sampling });
  const { net, report } = await learn(samples, options);
  return { truth, samples, net, report, result: await score(truth, net) };
}

/** A layer's units as sorted strings of children, with "-" before the negative ones. */
export function unitsOf({ units, indptr, indices, weights }) {
  const unit = (u) =>
    Array.from(indices.subarray(indptr[u], indptr[u + 1]), (node, i) =>
      weights[indptr[u] + i] < 0 ? `-${node}` : `${node}`,
    ).join(" ");
  return Array.from({ length: units }, (_, u) => unit(u)).sort();
}
