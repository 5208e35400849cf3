import type { Job, Turn } from "../engine/job.js";
import type { Lists } from "../matrix/lists.js";
import type { Samples } from "../matrix/samples.js";
import type { Layer } from "../net/net.js";
import type { LayerReport, NetReport } from "../net/report.js";
import type { Crew } from "../queue/crew.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Stopwatch } from "./stopwatch.js";

/** The edges that a learner may use: ±1, any real number, or +1 alone. */
export type WeightKind = "signs" | "real" | "ones";

/** A layer to go on from, over the columns of the samples in hand. */
export interface Earlier {
  readonly layer: Layer;
  /** Per column, 1 if the earlier samples had it. */
  readonly known: Uint8Array;
  /** The earlier samples for each of those in hand. */
  readonly inertia: number;
  /** Columns from this one on are 0 only because the samples lack them. */
  readonly measured?: number;
}

/** A ±1 layer that was found along with the one below it. */
export interface Proposal {
  /** Per unit: its edges (see `edgeTo`), and how often it is on. */
  readonly children: Lists;
  readonly rates: Float32Array;
  readonly thresholds: Int32Array;
}

/** What a learner is given besides the samples. */
export interface FitSettings {
  readonly job: Job;
  readonly seed: number;
  /** Absent when the learner is to tell from the data. */
  readonly weights?: WeightKind;
  /** Set when every threshold must be 0. By default, the samples decide. */
  readonly plain?: boolean;
  /**
   * Given if the samples are the codes of a layer below: a fair part of them that is cheap to read. Such a layer is kept
   * only if it explains much, and this part is enough to rule that out.
   */
  readonly hidden?: Samples;
  /** The layer's index, if it is not 0. */
  readonly height?: number;
  /** Where this layer and those above it may start, if they were sought together with one below. */
  readonly proposals?: readonly Proposal[] | undefined;
  /** Its units stay the layer's first. */
  readonly earlier?: Earlier;
  readonly stopwatch: Stopwatch;
  /** Told of each turn, with the units and the cost from this layer up. */
  readonly onTurn?: (turn: Turn) => void;
  readonly checkpoint: Checkpoint;
  /** Workers on other machines, if there are any. */
  readonly crew?: Crew;
}

export interface FittedLayer {
  readonly layer: Layer;
  readonly report: LayerReport;
  /** Findings about this layer, in plain sentences. */
  readonly notes: readonly string[];
  /** The share of the samples' description length that the layer saves over coding each node on its own. */
  readonly saving: number;
  /** In nats a sample, what its edges and the errors of its nodes cost, where the learner counts that. */
  readonly cost?: number;
  /** Set if most units show in a single distinct row, and so only name the rows. */
  readonly namesRows?: boolean;
  /** The codes of all the samples or of a fair part, in any order, where the learner has them at hand. */
  readonly codes?: Samples;
  /** Set if the units are too doubtful for a layer above them to be worth the time. */
  readonly lost?: boolean;
  /** The layers that were fitted along with this one. */
  readonly above?: readonly FittedLayer[];
  readonly proposals?: readonly Proposal[] | undefined;
  readonly heldOut?: NetReport["heldOut"];
}

export type FitLayer = (samples: Samples, settings: FitSettings) => Promise<FittedLayer>;
