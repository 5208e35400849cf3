import type { Lists } from "../matrix/lists.js";
import type { NetReport } from "./report.js";

/**
 * How a node follows from the weighted sum of its active parents.
 *
 * - `threshold`: it is on if the sum is above its threshold.
 * - `logistic`: it is on with chance 1 / (1 + exp(threshold − sum)).
 * - `linear`: it is the sum.
 */
export type Activation = "threshold" | "logistic" | "linear";

/** The edges from a layer of units to the nodes below: CSR, a row per unit, with ascending `indices`. */
export interface Layer extends Lists {
  readonly activation: Activation;
  readonly units: number;
  readonly nodes: number;
  readonly weights: Float32Array;
  /** Per node of a threshold or logistic layer. Absent when all are 0. */
  readonly thresholds?: Float32Array;
  /** Per unit, the share of samples in which it fires. Learned layers have it, and a logistic top layer must. */
  readonly rates?: Float32Array;
  /**
   * The noise seen while learning. A threshold layer has three numbers per node: its error rates when idle,
   * cancelled and driven. A linear layer has one: the deviation of its residual.
   */
  readonly noise?: Float32Array;
  /** Set on a threshold layer that was learned with `exact`. `encode` then takes no bit for noise. */
  readonly exact?: boolean;
  /** Per unit, the name that a person gave it, or null. */
  readonly names?: readonly (string | null)[];
}

/** A generative net. It is plain data, and no call changes it. */
export interface Net {
  /** From the bottom up: layer 0 feeds the observed nodes, and only it may be linear. All are logistic, or none. */
  readonly layers: readonly Layer[];
  /** How many top units fire in each sample, or null where that varies. */
  readonly topActive: number | null;
  /** With `topActive`: the chance that a top unit brings on the next one, in place of a random one. Absent if 0. */
  readonly topCorrelation?: number;
  /** The observed nodes' names. */
  readonly labels?: readonly string[];
  /** What the learner found, for a learned net. */
  readonly report?: NetReport;
}
