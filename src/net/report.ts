/**
 * How far a net or a layer can be trusted, as told from the samples alone.
 *
 * - `recovered`: it accounts for the samples up to independent noise. Nearly every unit is a true one.
 * - `partial`: most units are sound, and a note says what is left.
 * - `rough`: it describes the samples, but its units should not be taken for their causes.
 * - `none`: no structure was found.
 */
export type Verdict = "recovered" | "partial" | "rough" | "none";

export const WORST_FIRST: readonly Verdict[] = ["none", "rough", "partial", "recovered"];

/** How a unit differs from what it was in the net of `from`. Each list holds nodes. */
export interface UnitChange {
  readonly unit: number;
  readonly gained: readonly number[];
  readonly lost: readonly number[];
  /** Children both then and now, with another weight or sign. */
  readonly reweighted: readonly number[];
}

/** What `encode` and `decode` make of a threshold layer's rows, in plain counts. */
export interface Census {
  /** The samples that were counted: all, or the first of very many. */
  readonly samples: number;
  /** Those that their codes do not reproduce. */
  readonly inexact: number;
  readonly ones: number;
  /** The ones that the codes leave off, and the zeros that they turn on. */
  readonly unexplained: number;
  readonly missing: number;
  /** The nodes with the most unexplained ones. */
  readonly worst: readonly { readonly node: number; readonly count: number }[];
}

/** How well one learned layer explains the rows below it. */
export interface LayerReport {
  /** Absent from the paper's method, and from models that were saved before there were verdicts. */
  readonly verdict?: Verdict;
  readonly units: number;
  readonly edges: number;
  readonly negativeEdges: number;
  /** The mean number of units on in a sample. */
  readonly meanActive: number;
  /** The share of samples that their codes reproduce exactly. */
  readonly exactShare: number;
  /** The share of the ones (threshold) or of the variance (linear) that the layer accounts for. */
  readonly explainedShare: number;
  /** The noise seen, in the terms of `sample`'s options. */
  readonly noise: {
    /** Threshold: how often a node that should be off is on. */
    readonly falseOn?: number;
    /** Threshold: how often a node that should be on is off. */
    readonly falseOff?: number;
    /** Linear: the standard deviation of the residual. */
    readonly deviation?: number;
  };
  /** Whether more samples would likely change this layer. */
  readonly needsMoreSamples: boolean;
  /** The numbers of the units that the verdict doubts, ascending. */
  readonly doubtful?: readonly number[];
  /** In a net of threshold layers that leaves anything unexplained. */
  readonly census?: Census;
  /** With `from`: the new units, the earlier ones whose edges differ, and those that these samples don't use. */
  readonly added?: readonly number[];
  readonly changed?: readonly UnitChange[];
  readonly unused?: readonly number[];
  /** With `from`: the earlier nodes of a threshold layer whose thresholds differ. */
  readonly changedThresholds?: readonly number[];
}

/** What a model file keeps of a report: everything that the samples and the seed determine. */
export interface NetReport {
  /** The worst of the layers', and no better than `partial` if the top units show traces of a layer above. */
  readonly verdict?: Verdict;
  readonly samples: number;
  /** From the bottom up, like the net's. */
  readonly layers: readonly LayerReport[];
  /** Findings in plain sentences, such as that no structure was found or that samples are too few. */
  readonly notes: readonly string[];
  /** With `from`: the new columns, and the earlier ones that a matrix of samples lacks. */
  readonly addedColumns?: readonly string[];
  readonly absentColumns?: readonly string[];
  /** With `from`: the most samples that an earlier version of the net was learned from. */
  readonly earlierSamples?: number;
  /** How well the net predicts rows that the learner held out. */
  readonly heldOut?: {
    readonly samples: number;
    /** In mean nats a sample. */
    readonly logLikelihood: number;
    /** The same for independent columns. */
    readonly independent: number;
    /** The penalty on a weight's size that they chose, in nats. Learning with `from` keeps it. */
    readonly penalty?: number;
  };
}
