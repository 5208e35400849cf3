/* A Gibbs chain over the codes of a ±1 layer, for a block of samples at once, as `Chain` in assembly/warm/draw.ts has it. */

import { NOISE_ENTRIES, WIDTH } from "../../engine/kernels/warm.js";
import type { Context } from "../../engine/task.js";
import type { Lists } from "../../matrix/lists.js";
import { logit } from "../logistic/levels.js";

/** Log-odds are signed bytes, with this many steps to a nat. */
const PER_NAT = 4;
/** Near the golden section of the table, so that any 64 entries in a row are spread evenly. */
const NOISE_STRIDE = 10_127;

/** A layer whose nodes are on with a chance that depends on the sum of their active parents. */
export interface SoftLayer {
  /** Per unit and sign, its children. */
  readonly children: Lists;
  /** Per unit, its log-odds before any child is seen. */
  readonly priors: Uint8Array;
  /** Per node, sum and bit: the log-odds of a 1, and what one more positive parent adds to the log-chance of the bit. */
  readonly odds?: Uint8Array;
  readonly rises: Uint8Array;
}

export interface Chain {
  readonly record: Int32Array;
  /** One block's words. */
  readonly bits: Int32Array;
  readonly codes: Int32Array;
}

export function toByte(nats: number): number {
  return Math.max(-127, Math.min(127, Math.round(PER_NAT * nats)));
}

/** Logistic noise at a temperature, in runs of equal entries. Log-odds beat it as often as they should, and at 0 if they are positive. */
function noiseAt({ arena }: Context, heat: number, run: number): number {
  const noise = arena.uninitialized(Uint8Array, NOISE_ENTRIES + WIDTH);
  const runs = NOISE_ENTRIES / run;
  for (let i = 0; i < noise.length / run; i++) {
    const quantile = (((i * NOISE_STRIDE) % runs) + 0.5) / runs;
    noise.fill(Math.floor(PER_NAT * heat * logit(quantile)), run * i, run * (i + 1));
  }
  return noise.byteOffset;
}

/**
 * @param heats the temperature of each sweep
 * @param alike whether all the samples of a block meet the same noise, so that a code depends on its sample alone
 */
export function chainOf(
  context: Context,
  { children, priors, odds, rises }: SoftLayer,
  nodes: number,
  heats: readonly number[],
  alike = false,
): Chain {
  const { arena } = context;
  const units = priors.length;
  const run = alike ? WIDTH : 1;
  const { indptr, indices } = arena.copyLists(children);
  const bits = arena.uninitialized(Int32Array, 2 * nodes);
  const codes = arena.uninitialized(Int32Array, 2 * units);
  const noises = new Map([...new Set(heats)].map((heat) => [heat, noiseAt(context, heat, run)]));
  const record = arena.record(
    ...[units, nodes, indptr, indices, arena.copy(priors), odds ? arena.copy(odds) : 0, arena.copy(rises)],
    ...[heats.length, arena.record(...heats.map((heat) => noises.get(heat) as number)), run],
    ...[bits, arena.uninitialized(Uint8Array, WIDTH * nodes)],
    ...[codes, arena.uninitialized(Uint8Array, WIDTH * units)],
  );
  return { record, bits, codes };
}
