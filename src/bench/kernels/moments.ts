import { Random } from "../../random.js";
import { Accumulator } from "../../stats/moments/accumulator.js";
import type { Case, Trial } from "./case.js";

/** Sums y[u] y[v] y[s] for each pair (u, v) and node s, four pairs and two samples to a pass over the nodes. */
function plainTrilinear(
  values: Float32Array,
  rows: number,
  nodes: number,
  first: Int32Array,
  second: Int32Array,
): Float64Array {
  const sums = new Float64Array(first.length * nodes);
  for (let pair = 0; pair < first.length; pair += 4) {
    const [s0, s1, s2, s3] = [0, 1, 2, 3].map((i) => (pair + i) * nodes);
    for (let upper = 0, lower = nodes; upper < rows * nodes; upper += 2 * nodes, lower += 2 * nodes) {
      const factor = (start: number, i: number): number =>
        values[start + first[pair + i]] * values[start + second[pair + i]];
      const a0 = factor(upper, 0);
      const a1 = factor(upper, 1);
      const a2 = factor(upper, 2);
      const a3 = factor(upper, 3);
      const b0 = factor(lower, 0);
      const b1 = factor(lower, 1);
      const b2 = factor(lower, 2);
      const b3 = factor(lower, 3);
      for (let node = 0; node < nodes; node++) {
        const a = values[upper + node];
        const b = values[lower + node];
        sums[s0 + node] += a0 * a + b0 * b;
        sums[s1 + node] += a1 * a + b1 * b;
        sums[s2 + node] += a2 * a + b2 * b;
        sums[s3 + node] += a3 * a + b3 * b;
      }
    }
  }
  return sums;
}

function trilinear(name: string, draw: (random: Random) => number, tolerance: number): Case {
  return {
    name,
    usedBy: "learn --method paper",
    prepare({ quick, context }): Trial {
      const [rows, nodes, pairs] = quick ? [1024, 256, 128] : [4096, 1024, 512];
      const random = new Random(1, "moments");
      const values = Float32Array.from({ length: rows * nodes }, () => draw(random));
      const [first, second] = [0, 1].map(() => Int32Array.from({ length: pairs }, () => random.below(nodes)));
      const batch = { layout: "dense", rows, columns: nodes, values } as const;
      return {
        size: `${pairs} pairs × ${nodes} nodes × ${rows} samples`,
        cofire: () =>
          context.arena.scoped(() => {
            const accumulator = new Accumulator(context, nodes, { first, second });
            for (let row = 0; row < rows; row++) accumulator.add(batch, row);
            return accumulator.finish().slice();
          }),
        baselines: { "plain JS": () => plainTrilinear(values, rows, nodes, first, second) },
        python: { function: "trilinear", inputs: { values, nodes, first, second } },
        tolerance,
      };
    },
  };
}

export const momentCases: readonly Case[] = [
  trilinear("trilinear moments of whole numbers", (random) => Math.round(random.normal()), 0),
  trilinear("trilinear moments of real numbers", (random) => random.normal(), 1e-5),
];
