// Appendix F: what RecoverGraph and RecoverGraph3Wise need from the true graph.
import { rowLength, rowOf, transpose, unite } from "../../matrix/lists.js";
import type { Layer } from "../../net/net.js";
import type { Random } from "../../random.js";
import { reach } from "../edges.js";
import type { Links } from "../hypergraph.js";
import { stepsFor } from "../recover-hypergraph.js";
import { choose, has, intersect, type Sorted } from "../sets.js";
import { distinct, measure, type Property, within } from "./share.js";

/** Property 4 asks whether a tenth of a unit's sets are its own, which this many settle. */
const SETS_PER_UNIT = 64;

/** Properties 1–5 or 1′–5′ of `graph`, the edges that correlations reveal, of which a unit has about `degree`. */
export function recoveryProperties(graph: Layer, degree: number, order: 2 | 3, random: Random): Property[] {
  const { units, nodes } = graph;
  const parents = transpose(graph, nodes);
  const commonParents = (set: Sorted): Sorted => {
    const [first, ...others] = Array.from(set, (node) => rowOf(parents, node));
    return intersect(first, ...others);
  };
  const links: Links = (u, v = u) => reach(graph, commonParents([u, v]));
  const steps = stepsFor(order);
  const widest = Array.from({ length: units }, (_, unit) => rowLength(graph, unit)).reduce(
    (a, b) => Math.max(a, b),
    0,
  );
  /** Some children of a unit by their places, if it has them all. */
  const childrenAt = (unit: number, places: number[]): number[] | undefined =>
    distinct(...places) && Math.max(...places) < rowLength(graph, unit)
      ? places.map((place) => rowOf(graph, unit)[place])
      : undefined;
  const [sets, prime] = order === 2 ? ["pairs", ""] : ["triples", "′"];

  const properties: Omit<Property, "name">[] = [
    {
      statement: "S has under d′/20 nodes with another cause",
      of: `related ${sets}`,
      bounds: [units, ...Array(order).fill(widest)],
      holds(unit, ...places): boolean | undefined {
        const edge = childrenAt(unit, places);
        return (
          edge &&
          steps.candidates(links, edge).length - reach(graph, commonParents(edge)).length < degree / 20
        );
      },
    },
    {
      statement: "|F(u₁) ∪ F(u₂)| > 1.5d′",
      of: "pairs of units",
      bounds: [units, units],
      holds: (a, b) => (a < b ? unite([rowOf(graph, a), rowOf(graph, b)]).length > 1.5 * degree : undefined),
    },
    {
      statement: order === 2 ? "|Γ(v) ∩ F(u)| < d′/20" : "v is joined to at most d′²/40 pairs in F(u)",
      of: "units with other nodes",
      bounds: [units, nodes],
      holds(unit, v): boolean | undefined {
        const children = rowOf(graph, unit);
        if (has(children, v)) return undefined;
        if (order === 2) return intersect(links(v), children).length < degree / 20;
        const ends = children.reduce(
          (sum, a) => sum + Math.max(0, intersect(links(v, a), children).length - 1),
          0,
        );
        return ends / 2 <= degree ** 2 / 40;
      },
    },
    {
      statement: `a tenth of the ${sets} in F(u) have no other parent`,
      of: "units",
      bounds: [units],
      holds(unit): boolean {
        const holds = (...places: number[]): boolean | undefined => {
          const edge = childrenAt(unit, places);
          return edge && commonParents(edge).length === 1;
        };
        const size = rowLength(graph, unit);
        const own = { name: "", statement: "", of: sets, bounds: Array(order).fill(size), holds };
        return choose(size, order) > 0 && measure(own, random, SETS_PER_UNIT).share >= 0.1;
      },
    },
    {
      statement: "|F(u)| within 20% of d′",
      of: "units",
      bounds: [units],
      holds: (unit) => within(rowLength(graph, unit), 0.8, 1.2, degree),
    },
  ];
  return properties.map((property, i) => ({ name: `recovery ${i + 1}${prime}`, ...property }));
}
