/*
 * Proposes a whole stack at once. Where a table is narrow and its units fire together, the ones of a sample span
 * several of them. Units that start so stay composites, and a layer that is added later finds nothing left to explain.
 * Here each unit starts from a few nodes, with the layers above already there to carry what the units have in common.
 */

import { countRows, type Lists, listsFrom, rowOf } from "../../matrix/lists.js";
import { independentLevel, type Level, logit } from "../../net/logistic/levels.js";
import { GROWTH } from "./settings.js";
import { ratesIn, type State } from "./state.js";

/** Per child, 1 if it goes with the unit and −1 if it goes against it. */
type Family = Map<number, number>;

/** Links each node to the one that it is most correlated with, either way, and gives the connected sets. */
function familiesIn(rows: Lists, rates: Float64Array): Family[] {
  const nodes = rates.length;
  const samples = countRows(rows);
  const together = new Int32Array(nodes * nodes);
  for (let row = 0; row < samples; row++) {
    const ones = rowOf(rows, row);
    for (const a of ones) for (const b of ones) together[a * nodes + b]++;
  }
  const deviations = rates.map((rate) => Math.sqrt(rate * (1 - rate)));
  const links = Array.from(rates, (): Family => new Map());
  for (let a = 0; a < nodes; a++) {
    const correlations = rates.map((rate, b) =>
      a === b ? 0 : (together[a * nodes + b] / samples - rates[a] * rate) / (deviations[a] * deviations[b]),
    );
    const best = correlations.reduce(
      (most, own, b) => (Math.abs(own) > Math.abs(correlations[most]) ? b : most),
      0,
    );
    if (Math.abs(correlations[best]) * Math.sqrt(samples) < GROWTH.standardErrors) continue;
    links[a].set(best, Math.sign(correlations[best]));
    links[best].set(a, Math.sign(correlations[best]));
  }
  const families: Family[] = [];
  for (const [first, own] of links.entries()) {
    if (own.size === 0 || families.some((family) => family.has(first))) continue;
    const family: Family = new Map([[first, 1]]);
    for (const [node, sign] of family)
      for (const [other, link] of links[node]) if (!family.has(other)) family.set(other, sign * link);
    // Of a unit and its absence, the rarer is the unit.
    const side = [...family].reduce((sum, [node, sign]) => sum + sign * (0.5 - rates[node]), 0) < 0 ? -1 : 1;
    families.push(new Map([...family].sort(([a], [b]) => a - b).map(([node, sign]) => [node, side * sign])));
  }
  return families;
}

/** A unit starts on where at least half of its children speak for it. */
function votedCodes(rows: Lists, families: readonly Family[]): Lists {
  return listsFrom(
    Array.from({ length: countRows(rows) }, (_, row) => {
      const ones = new Set(rowOf(rows, row));
      return [...families.keys()].filter((unit) => {
        let votes = 0;
        for (const [node, sign] of families[unit]) votes += ones.has(node) ? sign : -sign;
        return votes >= 0;
      });
    }),
  );
}

function levelOf(families: readonly Family[], rates: Float64Array, unitRates: Float64Array): Level {
  const thresholds = Float32Array.from(rates, (rate) => -logit(rate));
  for (const [unit, family] of families.entries())
    for (const [node, sign] of family) thresholds[node] += sign * GROWTH.seed.weight * unitRates[unit];
  return {
    units: families.length,
    nodes: rates.length,
    ...listsFrom(families.map((family) => [...family.keys()])),
    weights: Float32Array.from(
      families.flatMap((family) => [...family.values()]),
      (sign) => sign * GROWTH.seed.weight,
    ),
    thresholds,
  };
}

/** A tree of at most `depth` layers over the rows, with their codes. */
export function treeOver(rows: Lists, nodes: number, depth: number): Pick<State, "levels" | "codes"> {
  const rates = ratesIn(rows, nodes);
  const families = depth > 0 ? familiesIn(rows, rates) : [];
  if (families.every(({ size }) => size < GROWTH.tellingChildren))
    return { levels: [independentLevel(rates)], codes: [] };
  const codes = votedCodes(rows, families);
  const above = treeOver(codes, families.length, depth - 1);
  return {
    levels: [levelOf(families, rates, ratesIn(codes, families.length)), ...above.levels],
    codes: [codes, ...above.codes],
  };
}
