/* `encode` and `decode` as users call them. The learners' own calls have no names to keep, and nobody to warn. */

import { type Samples, sampleNamesOf, withSampleNames } from "../matrix/samples.js";
import { type DecodeOptions, decode as runDown } from "../net/decode.js";
import { type EncodeOptions, encode as findCodes } from "../net/encode/encode.js";
import { checkNet } from "../net/layers.js";
import type { Net } from "../net/net.js";
import { warnOfAbsent } from "./absent.js";
import { type Input, resolve, warnOfUnknown } from "./basket.js";

/**
 * Finds each sample's code: the units that were on, or in a logistic net those more likely on than off. It sees
 * through noise, so decoding the codes gives the clean samples. Where the net and the samples both name their
 * columns, these are matched by name. The codes keep the samples' names.
 *
 * @example
 * const codes = await encode(net, samples, { layer: 0 });
 */
export async function encode(net: Net, input: Input, options: EncodeOptions = {}): Promise<Samples> {
  checkNet("net", net);
  const { samples, unknown = [] } = await resolve(net, input, options);
  const codes = await findCodes(net, samples, options);
  warnOfUnknown(samples.name, unknown, options.onWarning);
  warnOfAbsent(net, samples, options.onWarning);
  return withSampleNames(codes, sampleNamesOf(samples));
}

/**
 * Runs codes down through a net, and gives the samples that they stand for, without noise and under the codes'
 * names. A logistic layer takes its likeliest state, given the layer above.
 *
 * @example
 * const clean = await decode(net, await encode(net, noisy));
 */
export async function decode(net: Net, codes: Samples, options: DecodeOptions = {}): Promise<Samples> {
  return withSampleNames(await runDown(net, codes, options), sampleNamesOf(codes));
}
