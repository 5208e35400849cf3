import { describe, expect, test } from "vitest";
import { generate } from "../../src/index.js";
import { recoverGraph, recoverGraph3Wise, recoverGraphKWise } from "../../src/paper/index.js";
import { Random } from "../../src/random.js";
import { childrenOf, subsets, unordered } from "./planted.js";

const cliques = (children, order, nodes) => ({
  order,
  nodes,
  edges: children.flatMap((set) => subsets(set, order).flat()),
});

async function randomChildren(units, nodes, degree) {
  const net = await generate({ widths: [units, nodes], degree, active: 1, wiring: "regular" });
  return childrenOf(net.layers[0]);
}

describe.each([
  [2, recoverGraph, 1024],
  [3, recoverGraph3Wise, 256],
  [4, recoverGraphKWise, 256],
])("recovery from sets of %i", (order, recover, nodes) => {
  test("finds the cliques of a caller's graph, in any order of its edges", async () => {
    const children = await randomChildren(order < 4 ? 100 : 20, nodes, 12);
    const graph = cliques(children, order, nodes);
    const twice = { ...graph, edges: [...graph.edges.toReversed(), ...graph.edges] };
    for (const given of [graph, twice]) {
      const { layer, unexplained } = await recover(given, { degree: 12 });
      expect(unordered(childrenOf(layer))).toEqual(unordered(children));
      expect(unexplained).toBe(0);
    }
  });

  test("ends on edges that no unit explains, and counts them", async () => {
    const random = new Random(1);
    const stray = Array.from({ length: 500 }, () => [...random.subset(order, 200)].map((node) => node + 10));
    const clique = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    const { layer, unexplained } = await recover(cliques([clique, ...stray], order, 210), { degree: 10 });
    expect(childrenOf(layer)).toEqual([clique]);
    expect(unexplained).toBe(500);
  });

  test("names what is wrong with a graph", async () => {
    const edges = [2, 0, 1, 9].slice(-order);
    await expect(recover({ order, nodes: 5, edges }, { degree: 3 })).rejects.toThrow(
      "graph: edge 0 must hold",
    );
    await expect(recover({ order, nodes: 5, edges: [1] }, { degree: 3 })).rejects.toThrow("flat list");
    await expect(
      recover({ order: order < 4 ? 5 - order : 7, nodes: 5, edges }, { degree: 3 }),
    ).rejects.toThrow(/expected order|order must be/);
    await expect(recover({ order, nodes: 10, edges }, {})).rejects.toThrow("degree must be");
  });
});

test("pairs can't separate units that triples can", async () => {
  const graph = cliques(await randomChildren(100, 128, 12), 2, 128);
  expect((await recoverGraph(graph, { degree: 12 })).layer.units).toBeLessThan(5);
  const hypergraph = cliques(await randomChildren(100, 128, 12), 3, 128);
  expect((await recoverGraph3Wise(hypergraph, { degree: 12 })).layer.units).toBe(100);
});
