/* Brings samples into the description, a stage at a time, and keeps the working set bounded. */

import { type Context, defineTask } from "../../engine/task.js";
import { Checkpoint, type Stateful } from "../../fit/checkpoint.js";
import type { FitSettings } from "../../fit/fitted.js";
import { readRows, withInverted } from "../../fit/read.js";
import { BATCH_ROWS, toSparse } from "../../matrix/batch.js";
import {
  countItems,
  countRows,
  emptyRows,
  type Lists,
  ListsBuilder,
  sliceLists,
} from "../../matrix/lists.js";
import { countBatches, type Samples } from "../../matrix/samples.js";
import { IDLE, missAt } from "../../net/encode/cells.js";
import { type CodeModel, ThresholdEncoder } from "../../net/encode/threshold.js";
import type { Share } from "../../queue/share.js";
import { Random } from "../../random.js";
import { type Description, nodesWhere } from "./description.js";
import { codeModel, type Encoded, takeTallies } from "./encode.js";
import { STAGES } from "./settings.js";
import { hintsAtRealWeights } from "./weigh.js";

/** Batches that are read to estimate the ones in a sample. */
const PROBE_BATCHES = 4;
/** The most ones that the first stage may hold, so that they fit one shared array with room for repairs. */
const MAX_FIRST_ONES = 3 * 2 ** 28;
/** Bounds the lists that one task returns. */
const ONES_PER_TASK = 2 ** 21;
/** An entry is held by rows and by columns, and a task's copy of it is on its way. */
const BYTES_PER_ENTRY = 10;
/** Per node: its tallies and list offsets, and per thread the encoder's tables and a few dozen edges. */
const BYTES_PER_NODE = { shared: 400, perThread: 350 };

/** It may go to another machine, so it holds nothing of the description but the net. */
interface IntakeInput extends Share {
  readonly model: CodeModel;
  readonly keepExact: boolean;
  /** The nodes whose bits are turned over, ascending. */
  readonly inverted: readonly number[];
}

type IntakeSettings = Pick<FitSettings, "seed" | "checkpoint" | "crew">;

export const probeTask = defineTask(
  "threshold.probe",
  ({ samples, batches }: { samples: Samples; batches: Int32Array }, context: Context): number => {
    const rows = readRows({ samples, batches }, context);
    return countItems(rows) / countRows(rows);
  },
);

/** With no units, every 1 is a miss. */
function uncoded(ones: Lists): Encoded & { read: number } {
  const { indices } = ones;
  for (let i = 0; i < indices.length; i++) indices[i] = missAt(indices[i], IDLE);
  return {
    codes: emptyRows(countRows(ones)),
    misses: ones,
    tallies: new Int32Array(0),
    read: countRows(ones),
  };
}

export const intakeTask = defineTask(
  "threshold.intake",
  (input: IntakeInput, context: Context): Encoded & { read: number } => {
    const { key, model, samples, batches, keepExact, inverted } = input;
    if (countRows(model.children) === 0) return uncoded(readRows(input, context));
    const encoder = context.keep(key, () => new ThresholdEncoder(context, model, { fresh: true }));
    const readBatch = context.open(samples);
    const codes = new ListsBuilder();
    const misses = new ListsBuilder();
    let read = 0;
    for (const index of batches) {
      const batch = withInverted(toSparse(readBatch(index)), inverted);
      encoder.encodeBatch(batch, keepExact ? "all" : "inexact", () => {
        if (!keepExact && encoder.missCount === 0) return;
        codes.addSlice(encoder.code, 0, encoder.codeLength);
        misses.addSlice(encoder.misses, 0, encoder.missCount);
      });
      read += countRows(batch);
    }
    return { codes: codes.finish(), misses: misses.finish(), tallies: takeTallies(encoder, model), read };
  },
);

/** How a description stands to its source. */
export type Reading = Pick<Intake, "read" | "fair" | "confirmed">;

/**
 * Reads each batch once, in a seeded order, since rows are often sorted. A stage brings seven times the samples
 * of the one before. Once the working set is large, only samples that the net gets wrong join it: the others
 * have nothing to teach.
 */
export class Intake {
  /** All that changes from stage to stage. `next` is a place in the order of the batches. */
  readonly position = { next: 0, read: 0, fair: 0, readAtLastMiss: 0 };

  private constructor(
    private readonly description: Description,
    private readonly samples: Samples,
    private readonly settings: IntakeSettings,
    /** The batches, in the order in which they are read. */
    readonly order: Int32Array,
    readonly onesPerBatch: number,
  ) {}

  static async open(description: Description, samples: Samples, settings: IntakeSettings): Promise<Intake> {
    const { job } = description;
    const order = new Random(settings.seed, "batch order").permutation(countBatches(samples));
    const onesPerSample = await job.run(probeTask, { samples, batches: order.slice(0, PROBE_BATCHES) });
    const intake = new Intake(description, samples, settings, order, BATCH_ROWS * Math.max(1, onesPerSample));
    intake.#requireMemory(intake.#firstOnes);
    return intake;
  }

  /** The samples read so far. Those that are not in the description were reproduced exactly. */
  get read(): number {
    return this.position.read;
  }

  /** How many of the description's samples came before any was left out. They are a fair draw. */
  get fair(): number {
    return this.position.fair;
  }

  /** Whether every sample has been read, or there is no room for more. */
  get done(): boolean {
    const { next } = this.position;
    return next === this.order.length || (next > 0 && this.#isFull);
  }

  /** Whether the last half of the samples were all exact. They back every edge, whether or not they were kept. */
  get confirmed(): boolean {
    return this.read >= 2 * this.position.readAtLastMiss;
  }

  /** Goes on after the first `batches`, with a description that holds all their samples. */
  continuedIn(description: Description, batches: number): Intake {
    const intake = new Intake(description, this.samples, this.settings, this.order, this.onesPerBatch);
    const { samples } = description;
    Object.assign(intake.position, { next: batches, read: samples, fair: samples, readAtLastMiss: samples });
    return intake;
  }

  /** Adds the next stage's samples as rows. The description is unreadable until they are indexed. */
  async nextStage(): Promise<void> {
    const { description, position } = this;
    const { job, view } = description;
    const first = position.next === 0;
    const planned = first ? this.#firstBatches : STAGES.growth * position.next;
    // A small rest is not worth a stage of its own.
    const end = first || 2 * planned < this.order.length ? planned : this.order.length;
    const inverted = nodesWhere(view, (node) => description.inverted[node] > 0);
    const shared = { key: job.key(), model: codeModel(job, view), samples: this.samples, inverted };
    // Real weights are fitted to right and wrong samples alike.
    const real = hintsAtRealWeights(view);
    // Where many are wrong, leaving the others out would save little, and the layer above would have to encode them anew.
    const keepAll = first || real || 2 * countItems(view.misses) > view.samples;
    if (first) description.misses.tail.reserve(BATCH_ROWS * end, this.#firstOnes);
    // The first stage takes less time to read again than to save.
    const saving = (first ? Checkpoint.NONE : this.settings.checkpoint).stages(this.#additions(view.samples));
    // What to keep is decided between steps whose size does not depend on the threads.
    const step = first ? end : position.next;
    while (position.next < end && !this.done) {
      const batches = this.order.subarray(position.next, Math.min(end, position.next + step));
      const keepExact = keepAll || this.#entries < Math.max(STAGES.keepAllEntries, this.#firstOnes / 4);
      if (!first) this.#requireMemory(this.#entriesWith(BATCH_ROWS * batches.length, keepExact));
      await saving(() => this.#take({ ...shared, batches, keepExact }));
    }
    description.revisions.touch("cells");
  }

  async #take(input: IntakeInput): Promise<void> {
    const { description, position } = this;
    let missed = false;
    for await (const part of this.#encode(input)) {
      description.codes.tail.append(part.codes);
      description.misses.tail.append(part.misses);
      description.addTallies(part.tallies);
      position.read += part.read;
      missed ||= countItems(part.misses) > 0;
    }
    if (missed) position.readAtLastMiss = position.read;
    position.next += input.batches.length;
    if (position.read === description.samples) position.fair = position.read;
  }

  /** The first stage has no net yet, so other machines would only send every sample back. */
  #encode(input: IntakeInput): AsyncGenerator<Encoded & { read: number }> {
    const { job } = this.description;
    const { crew } = this.settings;
    const { batches } = input;
    const max = Math.ceil(ONES_PER_TASK / this.onesPerBatch);
    if (crew !== undefined && this.position.next > 0) return crew.stream(job, intakeTask, input, max);
    const cuts = job.split(batches.length, { max });
    const inputs = cuts.map(({ start, end }) => ({ ...input, batches: batches.slice(start, end) }));
    return job.stream(intakeTask, inputs, "read");
  }

  /** What a stage has read into a description that had `before` samples. */
  #additions(
    before: number,
  ): Stateful<Pick<Encoded, "codes" | "misses"> & { cells: Int32Array; position: object }> {
    const { description, position } = this;
    const { codes, misses, cells } = description;
    return {
      save: () => ({
        codes: sliceLists(codes.rows, before, description.samples),
        misses: sliceLists(misses.rows, before, description.samples),
        cells,
        position,
      }),
      restore: async (saved) => {
        codes.tail.append(saved.codes);
        misses.tail.append(saved.misses);
        cells.set(saved.cells);
        Object.assign(position, saved.position);
      },
    };
  }

  get #firstBatches(): number {
    const forNodes = (STAGES.firstOnesPerNode * this.description.nodes) / this.onesPerBatch;
    const asked = Math.max(STAGES.firstSamples, BATCH_ROWS * forNodes);
    const wanted = Math.min(asked / BATCH_ROWS, MAX_FIRST_ONES / this.onesPerBatch);
    return Math.min(this.order.length, Math.ceil(wanted));
  }

  get #firstOnes(): number {
    return Math.ceil(this.#firstBatches * this.onesPerBatch);
  }

  get #entries(): number {
    const { codes, misses } = this.description;
    return countRows(codes.rows) + countItems(codes.rows) + countItems(misses.rows);
  }

  /** The entries to expect after reading more samples. The noise decides that, so the first stage can't tell. */
  #entriesWith(more: number, keepExact: boolean): number {
    const { samples, misses } = this.description;
    const perSample = keepExact ? this.#entries / samples : countItems(misses.rows) / this.read;
    return this.#entries + more * perSample;
  }

  /** Each negative edge needs a sample that shows it, so the codes count only once there are more samples than edges. */
  get #isFull(): boolean {
    const { samples, misses, view } = this.description;
    const held = samples > countItems(view.children) ? this.#entries : countItems(misses.rows);
    return held >= Math.max(STAGES.maxEntries, this.#firstOnes) || this.#entries >= MAX_FIRST_ONES / 2;
  }

  #requireMemory(entries: number): void {
    const { job, nodes } = this.description;
    job.requireMemory(
      BYTES_PER_ENTRY * entries + nodes * (BYTES_PER_NODE.shared + job.threads * BYTES_PER_NODE.perThread),
      `learning ${nodes} nodes from ${this.samples.name}`,
    );
  }
}
