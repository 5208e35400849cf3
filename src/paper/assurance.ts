// Theorems 2 and 22: real weights are learned to within a statistical distance η, of which each layer gets η/ℓ.
import type { RunOptions } from "../engine/job.js";
import { percent, whole } from "../format.js";
import { BATCH_ROWS } from "../matrix/batch.js";
import { countBatches, type Samples } from "../matrix/samples.js";
import type { Layer } from "../net/net.js";
import { errorsOf } from "./compare.js";
import { learnDecoder } from "./learn-decoder.js";

export interface Assurance {
  /** Whether the decoder is shown to err on no more than its share of η. */
  readonly holds: boolean;
  readonly text: string;
}

/** Lemma 21 promises η only after billions of samples, so this share of them is held out to test it instead. */
const HELD_OUT = 1 / 5;

/** LearnDecoder on most of the pairs (h, y), and a bound on its error from the rest. */
export async function learnAssuredDecoder(
  positive: Layer,
  { codes, samples }: { codes: Samples; samples: Samples },
  allowed: number,
  run: RunOptions,
): Promise<{ layer: Layer; assurance: Assurance }> {
  const first = Math.ceil((1 - HELD_OUT) * countBatches(samples));
  const rows = Math.min(samples.rows, first * BATCH_ROWS);
  const layer = await learnDecoder(positive, { ...codes, rows }, { ...samples, rows }, run);
  const tested = samples.rows - rows;
  const wrong = tested - (await errorsOf(layer, { codes, samples, first }, run)).exactRows;
  // At or above the 95% upper limit for the mean of a Poisson count.
  const bound = Math.min(1, (wrong + 2 * Math.sqrt(wrong) + 3) / tested);
  const holds = bound <= allowed;
  const text =
    `the decoder gets ${whole(wrong)} of ${whole(tested)} held-out samples wrong, so it errs on at most ` +
    `${percent(bound)}, which is ${holds ? "within" : "past"} its ${percent(allowed)} of η.`;
  return { layer, assurance: { holds, text } };
}
