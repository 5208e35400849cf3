import { collect } from "../../engine/batches.js";
import type { Job } from "../../engine/job.js";
import { type Context, defineTask } from "../../engine/task.js";
import type { Batch } from "../../matrix/batch.js";
import { originOf, type ReadBatch, type Reader, type Samples } from "../../matrix/samples.js";
import { checkFlag } from "../../options.js";
import { checkLayer, checkNet } from "../layers.js";
import { logisticEncoder } from "../logistic/encoder.js";
import { codeLabels } from "../names.js";
import type { Layer, Net } from "../net.js";
import {
  type ApplyOptions,
  apportion,
  keptTables,
  openPortion,
  type Portion,
  shareLayers,
} from "../ready.js";
import { stackEncoder } from "./layer.js";

export interface EncodeOptions extends ApplyOptions {
  /** The layer whose units are wanted. By default, the top one. */
  layer?: number;
  /** Gives each unit's chance of being on. Only in a logistic net is that anything but 0 or 1. */
  probabilities?: boolean;
}

export const encodeBatches = defineTask(
  "encodeBatches",
  (input: Portion & { top: number; probabilities: boolean }, context: Context): Batch[] => {
    const { key, layers, top, probabilities, start, end } = input;
    const encode = keptTables(context, `${key}/${top}/${probabilities}`, (home) =>
      layers[0].activation === "logistic"
        ? logisticEncoder(home, layers, top, probabilities)
        : stackEncoder(home, layers.slice(0, top + 1)),
    );
    const read = openPortion(context, input);
    return Array.from({ length: end - start }, (_, i) => encode(read(start + i)));
  },
);

export const encodingReader: Reader<{ layers: readonly Layer[]; samples: Samples }, Context> = {
  name: "encoding",
  open({ layers, samples }, _, context): ReadBatch {
    const read = context.open(samples);
    const encode = stackEncoder(context, layers, true);
    return (index) => encode(read(index));
  },
};

/** The codes of `samples` under one threshold or linear layer, to learn from. They are computed each time they are read, and never stored. */
export async function encodeLazily(job: Job, layer: Layer, samples: Samples): Promise<Samples> {
  const layers = await shareLayers(job, { layers: [layer], topActive: null });
  const { labels: _, ...unlabelled } = samples;
  const origin = originOf(encodingReader, { layers, samples: unlabelled });
  return { rows: samples.rows, columns: layer.units, kind: "binary", name: samples.name, origin };
}

/**
 * Finds each sample's code: the units that were on, or in a logistic net those more likely on than off. It sees
 * through noise, so decoding the codes gives the clean samples. Where the net and the samples both name their
 * columns, these are matched by name.
 *
 * @example
 * const codes = await encode(net, samples, { layer: 0 });
 */
export async function encode(net: Net, samples: Samples, options: EncodeOptions = {}): Promise<Samples> {
  checkNet("net", net);
  const top = checkLayer(net, options.layer);
  const probabilities = checkFlag("probabilities", options.probabilities);
  const { job, portions } = await apportion(net, samples, options);
  const { units } = net.layers[top];
  if (probabilities && net.layers[0].activation === "logistic") {
    job.requireMemory(
      Float32Array.BYTES_PER_ELEMENT * samples.rows * units,
      `a chance for each unit of ${samples.name}`,
    );
  }
  const inputs = portions.map((portion) => ({ ...portion, top, probabilities }));
  async function* batches(): AsyncGenerator<Batch> {
    for await (const group of job.stream(encodeBatches, inputs, "encode")) yield* group;
  }
  return collect(batches(), { columns: units, name: "codes", ...codeLabels(net.layers[top]) });
}
