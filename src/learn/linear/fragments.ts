import { countCommon, type Lists, rowLength, rowOf } from "../../matrix/lists.js";
import { median } from "../../stats/quantile.js";
import { beyondChance, type Size } from "./composites.js";
import { combine, edgesOf, type Fit, layerOf, MIN_USES, type Model, sum, type Unit } from "./model.js";
import { TIDY } from "./settings.js";

/**
 * Repairs units that were learned in pieces. A piece shows by its followers, the units that never fire without it.
 * If they account for all of its uses, and it is small enough to be what they share by chance, each takes it back.
 */
export function joinFragments(units: readonly Unit[], { codes, variances }: Fit): Unit[] {
  const nodes = variances.length;
  const slips = units.map((unit) => slipShare(unit, variances));
  const joined: (Unit | undefined)[] = [...units];
  for (const [index, all] of followersOf(units, codes, slips).entries()) {
    const piece = joined[index] as Unit;
    const followers = all.filter((other) => joined[other] !== undefined);
    const needed = (1 - slips[index]) * piece.uses.length;
    const twin = followers.find((other) => units[other].uses.length >= needed);
    const owners = twin === undefined ? followers : [twin];
    const covered = (): boolean => new Set(owners.flatMap((other) => [...units[other].uses])).size >= needed;
    const dissolves =
      twin !== undefined ||
      (owners.length > 1 &&
        covered() &&
        !isTruePart(
          piece,
          owners.map((other) => units[other]),
          { units: units.length, nodes },
        ));
    if (!dissolves) continue;
    for (const other of owners) joined[other] = combine(joined[other] as Unit, piece, 1, TIDY.cancelled);
    joined[index] = undefined;
  }
  return joined.filter((unit) => unit !== undefined);
}

function slipShare({ children }: Unit, variances: Float64Array): number {
  const noise = sum(Array.from(children, (node) => variances[node])) / Math.max(1, children.length);
  return Math.min(TIDY.mostSlips, TIDY.leastSlips + TIDY.slipsPerNoise * noise);
}

/** Whether the owners, once they took the piece back, would share more edges than chance explains. */
function isTruePart(piece: Unit, owners: readonly Unit[], size: Size): boolean {
  const wholes = owners.map((owner) => combine(owner, piece, 1, TIDY.cancelled));
  const edges = (units: readonly Unit[]): number => sum(units.map(({ children }) => children.length));
  const shared = (edges(wholes) - edges([piece, ...owners])) / (owners.length - 1);
  return wholes.every((whole) => beyondChance(shared, whole.children.length, whole, size));
}

/**
 * Dense units may settle as halves, each true unit being the sum of two. A half never fires without one of its two
 * best companions, and gives way to its sum with each.
 */
export function joinHalves(units: readonly Unit[], all: readonly Unit[], codes: Lists): Unit[] {
  return units.flatMap((unit) => {
    const hits = new Int32Array(all.length);
    for (const row of unit.uses) for (const other of rowOf(codes, row)) hits[other]++;
    const best = [...hits.keys()]
      .filter((other) => all[other].uses !== unit.uses)
      .sort((a, b) => hits[b] - hits[a])
      .slice(0, 2);
    const sums = best.map((other) => ({
      ...combine(unit, all[other], 1, 0),
      uses: unit.uses.filter((row) => rowOf(codes, row).includes(other)),
    }));
    const covered = new Set(sums.flatMap(({ uses }) => [...uses])).size;
    // Among a handful of common units, any one has such companions by chance.
    const close = best.every(
      (other) =>
        hits[other] * (codes.indptr.length - 1) >
        TIDY.farOverChance * unit.uses.length * all[other].uses.length,
    );
    return close && covered >= (1 - TIDY.mostSlips) * unit.uses.length ? sums : [unit];
  });
}

/** The model without its smallest units, if it has any. A refit gives back what they patched, and true ones are found again. */
export function withoutScraps(model: Model): Model | undefined {
  const { layer } = model;
  const sizes = Float64Array.from(layer.rates, (_, unit) => rowLength(layer, unit));
  const least = TIDY.scrap * median(sizes);
  const kept = [...sizes.keys()].filter((unit) => sizes[unit] >= least);
  if (kept.length === layer.units) return undefined;
  const rates = kept.map((unit) => layer.rates[unit]);
  return {
    ...model,
    layer: layerOf(
      kept.map((unit) => edgesOf(layer, unit)),
      rates,
      layer.nodes,
    ),
  };
}

function followersOf(units: readonly Unit[], codes: Lists, slips: readonly number[]): number[][] {
  const followers = units.map((): number[] => []);
  const hits = new Int32Array(units.length);
  for (const [index, { uses }] of units.entries()) {
    if (uses.length < MIN_USES) continue;
    for (const other of companions(uses, codes, hits)) {
      if (
        other !== index &&
        countCommon(uses, units[other].uses) >= (1 - Math.max(slips[index], slips[other])) * uses.length
      )
        followers[other].push(index);
    }
  }
  return followers;
}

/** The units that are on in most of the first few of these rows. `hits` is scratch, a zero per unit. */
function companions(uses: Int32Array, { indptr, indices }: Lists, hits: Int32Array): number[] {
  const probed = uses.subarray(0, TIDY.probeRows);
  const needed = Math.ceil(TIDY.probeShare * probed.length);
  const found: number[] = [];
  for (const row of probed) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++)
      if (++hits[indices[i]] === needed) found.push(indices[i]);
  }
  for (const row of probed) for (let i = indptr[row]; i < indptr[row + 1]; i++) hits[indices[i]] = 0;
  return found;
}
