import type { Job } from "../../engine/job.js";
import { defineTask, type Range } from "../../engine/task.js";
import { CofireError, formatBytes } from "../../errors.js";
import { BATCH_ROWS, copyPlaced, copyRow } from "../../matrix/batch.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { sharedArray } from "../../matrix/typed.js";
import { Random } from "../../random.js";
import { quantile } from "../../stats/quantile.js";
import { bitsOf, mix } from "./copies.js";
import type { Focus } from "./focus.js";
import type { Rows } from "./model.js";
import { ROWS } from "./settings.js";

/** Discovery holds the set twice, in 16 bits, in a wasm memory of at most 4 GiB. */
const MAX_CELLS = 2 ** 29;

/** The rows to leave out: none, the wild ones, or those and the loud ones and every copy of an earlier row. */
export type Screen = "none" | "wild" | "odd";

/** The rows that the learner holds: a growing, bounded draw from all over the source, standardized. */
export class WorkingSet {
  /** A value is held as (value − centre) × scale. Both come from the first rows, and never change. */
  readonly centres: Float64Array;
  readonly scales: Float64Array;
  /** The rows of the source that were read and left out, since least squares would fit little else. */
  readonly wildRows: number[] = [];
  /** Of the first rows that it kept, those that the screen "odd" would not have. */
  loudRows = 0;
  copiedRows = 0;
  #loudLength = Number.POSITIVE_INFINITY;
  readonly #hashes = new Set<number>();
  /** The rows of the source that it draws from. */
  readonly #drawable: number;
  readonly #nodes: number;
  /** With a focus, each column's node or −1. */
  readonly #places: Int32Array | undefined;
  readonly #capacity: number;
  readonly #seen = new Set<number>();
  /** Per row that is held, its place in the source. */
  readonly #held: number[] = [];
  readonly #order: Iterator<number>;
  #values: Float32Array = new Float32Array();

  private constructor(
    private readonly job: Job,
    readonly samples: Samples,
    readonly focus: Focus | undefined,
    seed: number,
    private readonly screen: Screen,
  ) {
    const rows = focus?.rows.length ?? samples.rows;
    const columns = focus?.columns.length ?? samples.columns;
    this.#drawable = rows;
    this.#nodes = columns;
    this.#places = focus && placesOf(focus.columns, samples.columns);
    const wanted = Math.min(Math.max(ROWS.cells / columns, ROWS.leastCapacity), ROWS.mostCapacity);
    this.#capacity = Math.floor(Math.min(rows, wanted, MAX_CELLS / columns));
    this.#order = spreadRows(rows, this.#capacity, new Random(seed, "linear rows"));
    this.centres = sharedArray(Float64Array, columns);
    this.scales = sharedArray(Float64Array, columns);
  }

  static async open(
    job: Job,
    samples: Samples,
    { focus, seed, screen }: { focus: Focus | undefined; seed: number; screen: Screen },
  ): Promise<WorkingSet> {
    const set = new WorkingSet(job, samples, focus, seed, screen);
    const first = Math.min(ROWS.first, set.#drawable);
    checkRoom(job, samples.name, first, set.#nodes);
    // Pages that are never touched cost nothing.
    set.#values = sharedArray(Float32Array, set.#capacity * set.#nodes);
    await set.#read(set.#draw(first));
    // The wildest rows widen the scales, and so hide the less wild.
    do await set.#chooseScales();
    while (await set.#screenFrom(0));
    await set.#standardizeFrom(0);
    return set;
  }

  get rows(): Rows {
    return { count: this.#held.length, nodes: this.#nodes, values: this.#values };
  }

  /** Per node, how a value of 0 is held. */
  get origin(): Float64Array {
    return this.centres.map((centre, node) => -centre * this.scales[node]);
  }

  /** The rows that can still be added. */
  get room(): number {
    return this.#capacity - this.#seen.size;
  }

  /** Whether it has read every row that it could draw. */
  get holdsAll(): boolean {
    return this.#seen.size >= this.#drawable;
  }

  has(row: number): boolean {
    return this.#seen.has(row);
  }

  async double(): Promise<void> {
    await this.add(this.#draw(Math.min(this.#held.length, this.room)));
  }

  /** Adds these rows of the source, none of which it holds yet. */
  async add(sourceRows: readonly number[]): Promise<void> {
    const before = this.#held.length;
    checkRoom(this.job, this.samples.name, before + sourceRows.length, this.#nodes);
    await this.#read(sourceRows);
    await this.#screenFrom(before);
    await this.#standardizeFrom(before);
  }

  #draw(count: number): number[] {
    const drawn: number[] = [];
    while (drawn.length < count) {
      const place = this.#order.next().value;
      const row = this.focus?.rows[place] ?? place;
      if (!this.has(row)) drawn.push(row);
    }
    return drawn;
  }

  async #read(sourceRows: readonly number[]): Promise<void> {
    const { samples } = this;
    const sorted = Float64Array.from(sourceRows).sort();
    const inputs = this.job.split(sorted.length).map(({ start, end }) => ({
      samples,
      places: this.#places,
      sourceRows: sorted.slice(start, end),
      target: this.#values.subarray(
        (this.#held.length + start) * this.#nodes,
        (this.#held.length + end) * this.#nodes,
      ),
    }));
    await this.job.map(gatherRows, inputs, "read");
    for (const row of sorted) {
      this.#seen.add(row);
      this.#held.push(row);
    }
  }

  /** Puts the last rows in the places of those that the screen leaves out, and tells whether there were any. */
  async #screenFrom(first: number): Promise<boolean> {
    const { rows, centres, scales, screen } = this;
    if (screen === "none") return false;
    const { columns } = this.samples;
    const inputs = this.job
      .split(rows.count - first)
      .map(({ start, end }) => ({ rows, centres, scales, start: first + start, end: first + end }));
    const measures = (await this.job.map(measureRows, inputs)).flat();
    if (first === 0) {
      this.#loudLength =
        ROWS.loud.times *
        quantile(
          Float64Array.from(measures, ({ length }) => length),
          ROWS.loud.share,
        );
      this.#hashes.clear();
      this.loudRows = this.copiedRows = 0;
    }
    const dropped: number[] = [];
    for (const [i, { far, length, hash }] of measures.entries()) {
      const wild = columns >= ROWS.leastWildColumns && 2 * far > columns;
      const loud = length > this.#loudLength;
      // Blank rows hash to 0, and are needed: a unit shows against them.
      const copy = hash !== 0 && this.#hashes.has(hash);
      this.#hashes.add(hash);
      if (wild || (loud && screen === "odd")) this.wildRows.push(this.#held[first + i]);
      if (wild || ((loud || copy) && screen === "odd")) dropped.push(first + i);
      else if (first === 0 && loud) this.loudRows++;
      else if (first === 0 && copy) this.copiedRows++;
    }
    for (const place of dropped.reverse()) {
      const last = this.#held.length - 1;
      rows.values.copyWithin(place * rows.nodes, last * rows.nodes, (last + 1) * rows.nodes);
      this.#held[place] = this.#held[last];
      this.#held.pop();
    }
    return dropped.length > 0;
  }

  /** Scales columns to variance 1, but stretches none more than the lower quartile: a rarely driven one is narrow. */
  async #chooseScales(): Promise<void> {
    const { rows, centres } = this;
    centres.fill(0);
    const deviations = sharedArray(Float64Array, rows.nodes);
    const spans = sharedArray(Float64Array, rows.nodes);
    const inputs = this.job
      .split(rows.nodes)
      .map((range) => ({ rows, centres, deviations, spans, ...range }));
    await this.job.map(describeNodes, inputs);
    const quartile =
      quantile(
        deviations.filter((deviation) => deviation > 0),
        1 / 4,
      ) || 1;
    deviations.forEach((deviation, node) => {
      const ownScale = deviation > 0 && spans[node] < ROWS.otherScale * quartile;
      this.scales[node] = 1 / (ownScale ? deviation : Math.max(deviation, quartile));
    });
  }

  async #standardizeFrom(first: number): Promise<void> {
    const { rows, centres, scales } = this;
    const inputs = this.job.split(rows.count - first).map(({ start, end }) => ({
      values: rows.values.subarray((first + start) * rows.nodes, (first + end) * rows.nodes),
      centres,
      scales,
    }));
    await this.job.map(standardizeRows, inputs);
  }
}

function placesOf(chosen: Int32Array, columns: number): Int32Array {
  const places = sharedArray(Int32Array, columns).fill(-1);
  for (const [place, column] of chosen.entries()) places[column] = place;
  return places;
}

/** The set is in float32, and each thread that discovers has two 16-bit copies. */
function checkRoom(job: Job, name: string, rows: number, columns: number): void {
  const what = `${name}: learning a linear layer from ${rows} rows of ${columns} columns`;
  const cells = rows * columns;
  if (cells > MAX_CELLS) {
    const sizes = `${formatBytes(4 * cells)} on each thread, and the limit is ${formatBytes(4 * MAX_CELLS)}`;
    throw new CofireError("TOO_LARGE", `${what} needs about ${sizes}`);
  }
  job.requireMemory(4 * cells * (1 + job.threads), what);
}

/**
 * At least `count` distinct rows, in an order whose every prefix covers the whole source. They come from evenly
 * spaced batches, so that a large file is not read in full, and each batch gives one row in turn.
 */
function* spreadRows(rows: number, count: number, random: Random): Generator<number> {
  const total = countBatches({ rows });
  // One batch more makes up for a short last one.
  const used = Math.min(total, Math.ceil(count / BATCH_ROWS) + 1);
  const shift = random.uniform();
  const batches = Array.from(random.permutation(used), (i) => ({
    first: BATCH_ROWS * Math.floor(((i + shift) * total) / used),
    turn: random.below(BATCH_ROWS),
  }));
  for (const place of random.permutation(BATCH_ROWS)) {
    for (const { first, turn } of batches) {
      const row = first + ((place + turn) % BATCH_ROWS);
      if (row < rows) yield row;
    }
  }
}

interface GatherInput {
  readonly samples: Samples;
  readonly places: Int32Array | undefined;
  readonly sourceRows: Float64Array;
  /** Has room for just these rows. */
  readonly target: Float32Array;
}

export const gatherRows = defineTask(
  "gatherRows",
  ({ samples, places, sourceRows, target }: GatherInput, context) => {
    const read = context.open(samples);
    const nodes = target.length / sourceRows.length;
    for (let i = 0; i < sourceRows.length; ) {
      const index = Math.floor(sourceRows[i] / BATCH_ROWS);
      const batch = read(index);
      for (; sourceRows[i] < (index + 1) * BATCH_ROWS; i++) {
        const row = sourceRows[i] % BATCH_ROWS;
        if (places) copyPlaced(batch, row, places, target.subarray(i * nodes, (i + 1) * nodes));
        else copyRow(batch, row, target, i * nodes);
      }
    }
  },
);

/** Fills in the means, the standard deviations and the farthest distances from the first row of a range of nodes. */
export const describeNodes = defineTask(
  "describeNodes",
  (input: { rows: Rows; centres: Float64Array; deviations: Float64Array; spans: Float64Array } & Range) => {
    const { rows, centres, deviations, spans, start, end } = input;
    const { count, nodes, values } = rows;
    // Sums run from the first row, so that a large mean costs no precision and a constant column gives 0.
    for (let cell = 0; cell < count * nodes; cell += nodes) {
      for (let node = start; node < end; node++) {
        const difference = values[cell + node] - values[node];
        centres[node] += difference;
        deviations[node] += difference * difference;
        spans[node] = Math.max(spans[node], Math.abs(difference));
      }
    }
    for (let node = start; node < end; node++) {
      deviations[node] = Math.sqrt(Math.max(0, deviations[node] / count - (centres[node] / count) ** 2));
      centres[node] = values[node] + centres[node] / count;
    }
  },
);

/** Per row: how many of its values are wild, its standardized length, and a hash. */
export const measureRows = defineTask(
  "measureLinearRows",
  (input: { rows: Rows; centres: Float64Array; scales: Float64Array } & Range) => {
    const { rows, centres, scales, start, end } = input;
    const { nodes, values } = rows;
    const bits = bitsOf(values);
    return Array.from({ length: end - start }, (_, i) => {
      const cell = (start + i) * nodes;
      let far = 0;
      let squares = 0;
      let hash = 0;
      for (let node = 0; node < nodes; node++) {
        const deviations = (values[cell + node] - centres[node]) * scales[node];
        far += +(Math.abs(deviations) > ROWS.wild);
        squares += deviations * deviations;
        hash = mix(hash, bits[cell + node]);
      }
      return { far, length: Math.sqrt(squares), hash };
    });
  },
);

export const standardizeRows = defineTask(
  "standardizeRows",
  ({ values, centres, scales }: { values: Float32Array; centres: Float64Array; scales: Float64Array }) => {
    const nodes = centres.length;
    for (let cell = 0; cell < values.length; cell += nodes) {
      for (let node = 0; node < nodes; node++)
        values[cell + node] = (values[cell + node] - centres[node]) * scales[node];
    }
  },
);
