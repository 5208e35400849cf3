import type { Job } from "../../engine/job.js";
import { defineTask } from "../../engine/task.js";
import type { Random } from "../../random.js";
import { Journal, readJournal } from "./journal.js";
import { edgesOf, type Fit, type Rows, SAME_UNIT, shareModel, type Unit } from "./model.js";
import { Overlaps } from "./overlaps.js";
import { pursuer } from "./pursuit.js";
import { Residual } from "./residual.js";
import { DISCOVERY } from "./settings.js";

/** Fewer starts would take less time than sending them. */
const LEAST_STARTS_PER_TASK = 12;

interface Start {
  readonly anchor: number;
  readonly attempt: number;
}

/**
 * Finds units in the residual. Each wave of starts runs against one state of it, and its finds are then taken out
 * in order, so the result is the same on any number of threads.
 */
export async function discover(
  job: Job,
  rows: Rows,
  fit: Fit,
  random: Random,
  dense: boolean,
): Promise<Unit[]> {
  const input = { key: job.key(), rows, dense, fit: { ...shareModel(job, fit), codes: fit.codes } };
  const anchors = new Anchors(fit.variances, random);
  const journal = new Journal(job);
  const known = new Overlaps(rows.nodes);
  for (let unit = 0; unit < fit.layer.units; unit++) {
    known.add(edgesOf(fit.layer, unit));
    if (unit % DISCOVERY.mostWave === 0) await job.pause();
  }

  const found: Unit[] = [];
  for (let fruitful = true; fruitful; ) {
    const starts = anchors.next();
    const inputs = job.split(starts.length, { min: LEAST_STARTS_PER_TASK }).map(({ start, end }) => ({
      ...input,
      journal: journal.entries,
      starts: starts.slice(start, end),
    }));
    const before = known.size;
    let rivals = 0;
    let fresh = 0;
    for (const unit of (await job.map(pursueStarts, inputs)).flat()) {
      const overlaps = known.with(unit);
      if (overlaps.some(({ index, cosine }) => index >= before && Math.abs(cosine) > DISCOVERY.rival)) {
        rivals++;
        continue;
      }
      journal.append(unit);
      anchors.explain(unit, rows.count);
      // A known unit that turns up again is no progress, but tidying may prefer the new version.
      found.push(unit);
      known.add(unit);
      if (overlaps.every(({ cosine }) => Math.abs(cosine) <= SAME_UNIT)) fresh++;
    }
    fruitful = fresh > DISCOVERY.minYield * anchors.explainedShare * (starts.length - rivals);
    const expected = Math.max(known.size, Math.round(known.size / anchors.explainedShare) || 1);
    if (dense && fruitful && expected * rows.nodes > DISCOVERY.mostDenseWeights) return [];
    job.report("discover", known.size, expected);
  }
  return found;
}

/** Hands out nodes with much unexplained variance per try. The very highest share their causes, so chance has a say. */
class Anchors {
  readonly #variances: Float64Array;
  readonly #tries: Int32Array;

  constructor(
    variances: Float64Array,
    private readonly random: Random,
  ) {
    this.#variances = variances.slice();
    this.#tries = new Int32Array(variances.length);
  }

  get explainedShare(): number {
    return Math.max(
      0,
      1 - this.#variances.reduce((total, variance) => total + variance, 0) / this.#tries.length,
    );
  }

  next(): Start[] {
    const count = Math.ceil(
      Math.min(Math.max(DISCOVERY.waveShare * this.#tries.length, DISCOVERY.leastWave), DISCOVERY.mostWave),
    );
    const promise = this.#variances.map(
      (variance, node) => (this.random.uniform() * variance) / (1 + this.#tries[node]),
    );
    const least = promise.toSorted().at(-count) ?? Number.NEGATIVE_INFINITY;
    return [...promise.keys()]
      .filter((node) => promise[node] >= least)
      .sort((a, b) => promise[b] - promise[a])
      .slice(0, count)
      .map((anchor) => ({ anchor, attempt: this.#tries[anchor]++ }));
  }

  explain({ children, weights, uses }: Unit, rows: number): void {
    const spread = (uses.length / rows) * (1 - uses.length / rows);
    for (let i = 0; i < children.length; i++) this.#variances[children[i]] -= spread * weights[i] ** 2;
  }
}

interface StartsInput {
  readonly key: string;
  readonly rows: Rows;
  readonly fit: Fit;
  readonly dense: boolean;
  readonly journal: Int32Array;
  readonly starts: readonly Start[];
}

export const pursueStarts = defineTask(
  "pursueStarts",
  ({ key, rows, fit, dense, journal, starts }: StartsInput, context) => {
    const state = context.keep(key, () => {
      const residual = new Residual(context, rows, fit);
      return { residual, pursue: pursuer(context, residual, dense), read: 0 };
    });
    for (const unit of readJournal(journal.subarray(state.read))) state.residual.subtract(unit);
    state.read = journal.length;
    return starts.flatMap(({ anchor, attempt }) => state.pursue(anchor, attempt) ?? []);
  },
);
