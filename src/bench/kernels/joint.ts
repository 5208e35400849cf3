/* The kernels that learn all layers at once, and wide layers. */

import { Tally } from "../../learn/joint/tally.js";
import { countRows, emptyRows, type Lists, listsFrom, rowOf, transpose } from "../../matrix/lists.js";
import { transposeWeighted, type WeightedLists } from "../../matrix/weighted.js";
import { Gibbs, type NoisyNodes } from "../../net/gibbs.js";
import { Random } from "../../random.js";
import { Repeats } from "../../stats/counts/repeats.js";
import type { Case, Trial } from "./case.js";

function randomRows(count: number, length: number, width: number, seed = 1): Lists {
  const random = new Random(seed, "rows");
  return listsFrom(Array.from({ length: count }, () => random.subset(length, width)));
}

const LAYER = { units: 1024, nodes: 2048, degree: 16, active: 48, weight: 8, floor: 0.002 };

export const jointCases: readonly Case[] = [
  {
    name: "joint draw: one cold sweep",
    usedBy: "learn",
    prepare({ quick, context }): Trial {
      const { units, nodes, degree, active, weight, floor } = LAYER;
      const children = randomRows(units, degree, nodes);
      const edges = { ...children, weights: new Float32Array(units * degree).fill(weight) };
      const codes = randomRows(quick ? 256 : 2048, active, units);
      const ones = listsFrom(
        Array.from({ length: countRows(codes) }, (_, row) => onesOf(children, rowOf(codes, row))),
      );
      // Each code starts without its last unit, which the sweep has to bring back.
      const start = listsFrom(
        Array.from({ length: countRows(codes) }, (_, row) => rowOf(codes, row).subarray(0, -1)),
      );
      const levelOf = (parents: WeightedLists): NoisyNodes => {
        const all = (value: number): Float32Array => new Float32Array(countRows(parents)).fill(value);
        return { parents, biases: all(-weight / 2), strays: all(floor), losses: all(floor) };
      };
      const levels = [
        transposeWeighted(edges, nodes),
        { ...emptyRows(units), weights: new Float32Array(0) },
      ].map(levelOf);
      const gibbs = new Gibbs(context, levels, [0]);
      const total = ({ indptr }: Lists): number[] => [indptr[indptr.length - 1]];
      return {
        size: `${units} units over ${nodes} nodes, ${active} on, ${countRows(codes)} samples`,
        cofire: () => total(gibbs.draw([ones, start], () => 0)[0]),
        baselines: { "plain JS": () => total(coldSweep(children, ones, start)) },
        tolerance: 1e-3,
      };
    },
  },
  {
    name: "joint refit: votes of a node's misses",
    usedBy: "learn",
    prepare({ context }): Trial {
      const [samples, units, voters] = [8192, 2048, 1024];
      const codes = randomRows(samples, 160, units);
      const tally = new Tally(context, codes, units);
      const sets = [0, 1].map((i) => context.arena.copy(new Random(i, "voters").subset(voters, samples)));
      return {
        size: `${2 * voters} misses, 160 of ${units} units on`,
        cofire: () => tally.count(sets[0], sets[1]).counts.subarray(0, units),
        baselines: {
          "plain JS": () => {
            const counts = new Int32Array(units);
            for (const [i, rows] of sets.entries()) addRows(codes, rows, counts, 1 << (16 * i));
            return counts;
          },
        },
      };
    },
  },
  {
    name: "wide layers: what a few rows share",
    usedBy: "learn",
    prepare({ quick, context }): Trial {
      const nodes = quick ? 2 ** 16 : 2 ** 20;
      const [noise, units] = [randomRows(4096, 496, nodes), randomRows(1024, 16, nodes, 2)];
      // As in the learner, a set is a unit's uses, and a child is on in three of them or more.
      const sets = listsFrom(
        Array.from({ length: 1024 }, (_, unit) => [0, 1, 2, 3].map((i) => unit + 1024 * i)),
      );
      const rows = listsFrom(
        Array.from({ length: 4096 }, (_, row) => [...rowOf(noise, row), ...rowOf(units, row % 1024)]),
      );
      const repeats = new Repeats(context, nodes);
      const counts = new Uint8Array(nodes);
      const forAll = (among: (own: Int32Array) => number[]) => (): number[] =>
        Array.from({ length: countRows(sets) }, (_, set) => among(rowOf(sets, set))).flat();
      return {
        size: `1,024 sets of 4 rows, 512 of ${nodes} nodes on`,
        cofire: forAll((own) => repeats.among(rows, own, 3)),
        baselines: { "plain JS": forAll((own) => sharedBy(rows, own, counts)) },
      };
    },
  },
];

function onesOf(children: Lists, code: Int32Array): Int32Array {
  return Int32Array.from(new Set([...code].flatMap((unit) => [...rowOf(children, unit)]))).sort();
}

function addRows({ indptr, indices }: Lists, rows: Int32Array, counts: Int32Array, step: number): void {
  for (let r = 0; r < rows.length; r++) {
    for (let i = indptr[rows[r]], end = indptr[rows[r] + 1]; i < end; i++) counts[indices[i]] += step;
  }
}

function sharedBy({ indptr, indices }: Lists, rows: Int32Array, counts: Uint8Array): number[] {
  const found: number[] = [];
  for (const row of rows) {
    for (let i = indptr[row], end = indptr[row + 1]; i < end; i++)
      if (++counts[indices[i]] === 3) found.push(indices[i]);
  }
  for (const row of rows)
    for (let i = indptr[row], end = indptr[row + 1]; i < end; i++) counts[indices[i]] = 0;
  return found.sort((a, b) => a - b);
}

/** Like cofire, it offers a switch only to the parents of a miss, and to the units that are on. Its costs come from a table. */
function coldSweep(children: Lists, ones: Lists, start: Lists): Lists {
  const { units, nodes, weight, floor } = LAYER;
  const parents = transpose(children, nodes);
  const surprise = (odds: number): number => Math.min(-Math.log(floor), Math.log1p(Math.exp(-odds)));
  const costs = new Float32Array(2 * units).map((_, i) =>
    surprise((i & 1 ? 1 : -1) * weight * ((i >> 1) - 0.5)),
  );
  // A cell is twice its active parents, plus its bit.
  const [cells, flags] = [new Int32Array(nodes), new Uint8Array(units)];
  const [ON, OFFERED] = [1, 2];
  const codes = Array.from({ length: countRows(ones) }, (_, row) => {
    cells.fill(0);
    flags.fill(0);
    addRows(ones, Int32Array.of(row), cells, 1);
    addRows(children, rowOf(start, row), cells, 2);
    for (const unit of rowOf(start, row)) flags[unit] = ON | OFFERED;
    for (let i = ones.indptr[row]; i < ones.indptr[row + 1]; i++) {
      const node = ones.indices[i];
      for (let j = parents.indptr[node]; cells[node] === 1 && j < parents.indptr[node + 1]; j++)
        flags[parents.indices[j]] |= OFFERED;
    }
    const code: number[] = [];
    for (let unit = 0; unit < units; unit++) {
      if (flags[unit] === 0) continue;
      const step = flags[unit] & ON ? -2 : 2;
      let rise = (step * weight) / 4;
      for (let i = children.indptr[unit], end = children.indptr[unit + 1]; i < end; i++)
        rise += costs[cells[children.indices[i]] + step] - costs[cells[children.indices[i]]];
      if (rise < 0) addRows(children, Int32Array.of(unit), cells, step);
      if (rise < 0 !== step < 0) code.push(unit);
    }
    return code;
  });
  return listsFrom(codes);
}
