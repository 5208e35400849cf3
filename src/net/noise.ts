import {
  type Batch,
  binaryBatch,
  type DenseBatch,
  type SparseBatch,
  toDense,
  toSparse,
} from "../matrix/batch.js";
import { ListsBuilder } from "../matrix/lists.js";
import { badOption, checkNumber } from "../options.js";
import type { Random } from "../random.js";
import type { Activation } from "./net.js";

export interface NoiseOptions {
  /** 0/1 output: the chance that a 1 becomes a 0. */
  drop?: number;
  /** 0/1 output: the chance that a bit is inverted, after the drops. */
  flip?: number;
  /** Linear output: the standard deviation of the Gaussian noise added to each value. */
  noise?: number;
}

export type Noise = Readonly<Required<NoiseOptions>>;

export function checkNoise({ drop = 0, flip = 0, noise = 0 }: NoiseOptions, output: Activation): Noise {
  const checked = {
    drop: checkNumber("drop", drop, 0, 1),
    flip: checkNumber("flip", flip, 0, 1),
    noise: checkNumber("noise", noise, 0, MAX_DEVIATION),
  };
  for (const name of output === "linear" ? (["drop", "flip"] as const) : (["noise"] as const)) {
    if (checked[name] > 0) throw badOption(name, `0 for a net with ${output} output`, checked[name]);
  }
  return checked;
}

/** Keeps every noisy value finite as a 32-bit float. */
const MAX_DEVIATION = 1e30;

/** The batch with noise. It may change `batch` in place. */
export function corrupt(batch: Batch, { drop, flip, noise }: Noise, random: Random): Batch {
  let result = batch;
  if (drop > 0) result = dropOnes(toSparse(result), drop, random);
  if (flip > 0) result = flipBits(toSparse(result), flip, random);
  if (noise > 0) result = addGaussian(toDense(result), noise, random);
  return result;
}

function dropOnes(
  { rows, columns, indptr, indices }: SparseBatch,
  chance: number,
  random: Random,
): SparseBatch {
  const kept = new ListsBuilder();
  let dropped = random.gap(chance);
  for (let row = 0; row < rows; row++) {
    for (let i = indptr[row]; i < indptr[row + 1]; i++) {
      if (i === dropped) dropped += 1 + random.gap(chance);
      else kept.push(indices[i]);
    }
    kept.endRow();
  }
  return binaryBatch(kept.finish(), columns);
}

function flipBits(
  { rows, columns, indptr, indices }: SparseBatch,
  chance: number,
  random: Random,
): SparseBatch {
  const ones = new ListsBuilder();
  for (let row = 0; row < rows; row++) {
    const end = indptr[row + 1];
    let i = indptr[row];
    for (let flipped = random.gap(chance); flipped < columns; flipped += 1 + random.gap(chance)) {
      while (i < end && indices[i] < flipped) ones.push(indices[i++]);
      if (i < end && indices[i] === flipped) i++;
      else ones.push(flipped);
    }
    while (i < end) ones.push(indices[i++]);
    ones.endRow();
  }
  return binaryBatch(ones.finish(), columns);
}

function addGaussian(batch: DenseBatch, deviation: number, random: Random): DenseBatch {
  const { values } = batch;
  for (let i = 0; i < values.length; i++) values[i] += deviation * random.normal();
  return batch;
}
