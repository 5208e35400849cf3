/* A close look at every unit of a wide layer takes as long as finding them. Flawed units mostly stand out at a glance. */

import { evenPicks, rowLength } from "../../matrix/lists.js";
import { countPositive } from "../../net/encode/cells.js";
import { median } from "../../stats/quantile.js";
import type { View } from "./description.js";
import { TIDY } from "./settings.js";

/**
 * What `examine` finds among the units that stand out and a probe of so many plain ones. If `isAlarming` says so of the
 * probe's findings, it examines all. With `heirs`, a unit that has one stands out too.
 */
export async function probeUnits<Finding>(
  { units, children, uses }: View,
  probes: number,
  examine: (units: Int32Array) => Promise<Finding[]>,
  isAlarming: (share: number) => boolean,
  heirs?: Int32Array,
): Promise<Finding[]> {
  const all = new Int32Array(units).map((_, unit) => unit);
  if (units <= probes) return examine(all);
  const within = (values: Int32Array, [least, most]: readonly number[]): ((unit: number) => boolean) => {
    const usual = median(evenPicks(values, probes));
    return (unit) => values[unit] >= least * usual && values[unit] <= most * usual;
  };
  const [sizes, counts] = [countPositive(children), all.map((unit) => rowLength(uses, unit))];
  const cells = sizes.map((size, unit) => size * counts[unit]);
  const edges = all.map((unit) => rowLength(children, unit));
  const tests = [
    within(sizes, TIDY.plain.size),
    within(counts, TIDY.plain.uses),
    within(cells, TIDY.plain.cells),
    within(edges, TIDY.plain.edges),
  ];
  const isPlain = (unit: number): boolean =>
    tests.every((test) => test(unit)) && (heirs?.[unit] ?? unit) === unit;
  const probe = evenPicks(all.filter(isPlain), probes);
  const found = await examine(probe);
  const [isWanted, probed] = [isAlarming(found.length / probe.length), new Set(probe)];
  return [
    ...found,
    ...(await examine(all.filter((unit) => (isWanted ? !probed.has(unit) : !isPlain(unit))))),
  ];
}
