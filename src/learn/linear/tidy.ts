import type { Job } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import { type Lists, rowOf, transpose } from "../../matrix/lists.js";
import { edgesOf, type Fit, layerOf, MIN_CHILDREN, type Model, pays, SAME_UNIT, type Unit } from "./model.js";
import { Overlaps, squaredLength } from "./overlaps.js";

/** Units that share this much of the commoner one's uses are fragments of one unit. */
const TOGETHER = 0.95;
/** A fragment's partner shows in nearly all of this many of its rows. */
const PROBE_ROWS = 8;
/** A unit contains a shorter one when it has this share of that one's weights, and half of its children. */
const CONTAINS = 0.6;
/** What a subtraction leaves under this share of the largest weight is error. A refit brings back what is not. */
const LEFTOVER = 1 / 4;

/** Adds the units that were found, and merges, drops and separates units. Tells whether any unit changed. */
export async function tidy(
  job: Job,
  fit: Fit,
  found: readonly Unit[],
): Promise<{ model: Model; changed: boolean }> {
  const { layer, changed } = await job.run(tidyUnits, { fit, found });
  return { model: { layer, means: fit.means, variances: fit.variances }, changed };
}

export const tidyUnits = defineTask(
  "tidyLinearUnits",
  ({ fit, found }: { fit: Fit; found: readonly Unit[] }) => {
    const { layer, codes, variances } = fit;
    const rows = codes.indptr.length - 1;
    const uses = transpose(codes, layer.units);
    const old = Array.from(layer.rates, (_, unit) => ({ ...edgesOf(layer, unit), uses: rowOf(uses, unit) }));
    const paying = joinFragments(old, codes).filter((unit) => pays(unit, variances, rows));
    const units = separate([...paying, ...found], layer.nodes);
    return {
      layer: layerOf(
        units,
        units.map((unit) => unit.uses.length / rows),
        layer.nodes,
      ),
      changed: units.length !== old.length || units.some((unit, index) => unit !== old[index]),
    };
  },
);

/** Sums the units that fire together. */
function joinFragments(units: readonly Unit[], codes: Lists): Unit[] {
  const joined: (Unit | undefined)[] = [...units];
  const hits = new Int32Array(units.length);
  for (const [index, { uses }] of units.entries()) {
    const probed = Array.from(uses.subarray(0, PROBE_ROWS), (row) => rowOf(codes, row));
    const partners: number[] = [];
    for (const code of probed) {
      for (const other of code)
        if (other < index && ++hits[other] === Math.ceil(0.75 * probed.length)) partners.push(other);
    }
    for (const code of probed) for (const other of code) hits[other] = 0;
    const partner = partners.find((other) => joined[other] && fireTogether(uses, units[other].uses));
    if (partner === undefined) continue;
    joined[partner] = combine(joined[partner] as Unit, units[index], 1, 0);
    joined[index] = undefined;
  }
  return joined.filter((unit) => unit !== undefined);
}

function fireTogether(a: Int32Array, b: Int32Array): boolean {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length; i++) {
    while (j < b.length && b[j] < a[i]) j++;
    if (b[j] === a[i]) shared++;
  }
  return shared >= TOGETHER * Math.max(a.length, b.length);
}

/**
 * Drops repeats, and takes from each unit the shorter ones that it contains. "A plus B" and "A minus B" fit
 * the samples as well as A does once B is known, so no cost would remove them.
 */
function separate(units: readonly Unit[], nodes: number): Unit[] {
  const shortestFirst = units.map((unit, place) => ({ unit, place, length: squaredLength(unit) }));
  shortestFirst.sort((a, b) => a.length - b.length);
  const kept: { unit: Unit; place: number }[] = [];
  const listed = new Overlaps(nodes);
  const result: (Unit | undefined)[] = units.map(() => undefined);
  for (const { unit: whole, place } of shortestFirst) {
    let unit: Unit | undefined = whole;
    for (let taken = 0; unit !== undefined; taken++) {
      const { children }: Unit = unit;
      const [overlap] = listed
        .with(unit, CONTAINS)
        .filter(({ index, sharedChildren }) => {
          const least = Math.min(children.length, kept[index].unit.children.length) / 2;
          return result[kept[index].place] && sharedChildren >= Math.max(MIN_CHILDREN, least);
        })
        .sort((a, b) => Math.abs(b.cosine) - Math.abs(a.cosine));
      if (overlap === undefined) break;
      const other = kept[overlap.index];
      if (Math.abs(overlap.cosine) > SAME_UNIT) {
        if (taken === 0 && unit.uses.length > other.unit.uses.length) result[other.place] = undefined;
        else unit = undefined;
        taken--;
      } else if (squaredLength(other.unit) > squaredLength(unit)) {
        break;
      } else {
        unit = combine(unit, other.unit, -Math.sign(overlap.product), LEFTOVER);
      }
    }
    if (unit === undefined || unit.children.length < MIN_CHILDREN) continue;
    result[place] = unit;
    kept.push({ unit, place });
    listed.add(unit);
  }
  return result.filter((unit) => unit !== undefined);
}

/** `a` plus `sign` times `b`, without the weights up to this share of the largest. */
function combine(a: Unit, b: Unit, sign: number, leftover: number): Unit {
  const sums = new Map(Array.from(a.children, (node, i) => [node, a.weights[i]]));
  for (const [i, node] of b.children.entries()) sums.set(node, (sums.get(node) ?? 0) + sign * b.weights[i]);
  const least = leftover * a.weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0);
  const edges = [...sums].filter(([, weight]) => Math.abs(weight) > least).sort(([x], [y]) => x - y);
  return {
    children: Int32Array.from(edges, ([node]) => node),
    weights: Float32Array.from(edges, ([, weight]) => weight),
    uses: a.uses,
  };
}
