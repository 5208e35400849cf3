/* The joint learner's settings. Weights, biases and prices are in nats. */

export const SETTINGS = {
  // The cost

  /** An edge costs ln(nodes), and no less than this, since its weight has to be said too. */
  leastPrice: 7,
  /** The spread of the weights' Gaussian prior. */
  spread: 40,
  /** The least chance of a wrong bit, which keeps the codes able to move. A rare node may stray less. */
  floor: 0.002,
  /** Past this share of lost ones, a node would say nothing. */
  mostLost: 0.4,
  /** The cells' worth of evidence that a node's share of lost ones is its level's. */
  lostPrior: 200,

  // The refit

  /** The longest Newton step on a weight, and on the scale of a node's weights. */
  step: 1.5,
  stretch: 0.25,
  /** Harder weights only stiffen the codes. */
  mostWeight: 96,
  /** Below this mean weight a level is warm: its units are still taking shape. */
  warm: 3.5,
  /** Past this weight an edge needs its exact size, and a level's units have their shapes. */
  hard: 12,
  /** In a hard node, a positive edge turns it on alone or has this share of the usual weight. */
  alike: 0.75,
  /** An edge stays while it saves this share of its price, so that the draws don't make it come and go. */
  keep: 0.7,
  /** The most misses of each kind that vote for a node's new parents, and the parents that are then priced. */
  voters: 2048,
  candidates: 12,
  /** The z-score that makes a candidate, and the same at a node that hardly misses. */
  vote: 2.5,
  rareVote: 1.3,
  /**
   * A young unit takes only edges that save this share of what its third best does, or it would take its siblings'
   * children. The share falls by `ageing` in each pass.
   */
  young: 0.4,
  ageing: 0.85,

  // The proposals

  /** The partners that a node keeps, and the seeds that it starts. */
  partners: 192,
  seedsPerNode: 6,
  /** The most nodes in a seed, the evidence that makes one, and the evidence that stops it growing. */
  seedSize: 7,
  seedEvidence: 1.3,
  sureEvidence: 6,
  /** The draw adds noise to a warm level's misses, so up to `draws` are pooled, of `drawnNodes` in all. */
  draws: 4,
  drawnNodes: 2048,
  /** A part of a unit will need about this many edges from the layer above. */
  splitEdges: 3,
  /** A split of children whose zeros are excused saves at most so many edges for each. */
  excuses: 2,
  /** A node gets a unit of its own with this many times the usual unexplained ones, if they are this share of the mean unit's uses. */
  loneTimes: 1.5,
  loneUses: 0.1,
  /** A parent is borrowed if its child is on under this share as often as most are with theirs. */
  borrowed: 0.7,
  /** A unit lies within another that has this share of its worth, or of its samples. */
  within: 0.7,
  /** So many of its samples show which. */
  probes: 16,
  /** Many a unit shares two edges with another by chance, and hardly any this many. */
  telling: 3,
  /** Two hard units with so many positive children in common both hold a third, unless chance does that more often. */
  fewestShared: 5,
  chance: 3e-4,
  /** Two units with this Jaccard similarity of their samples are one, unless the layer above says why, and past `sure` even then. */
  twins: 0.6,
  sure: 0.98,
  /** A slight unit is this many Poisson deviations under the usual one. Chance gives half of `fewSmall`. */
  small: 2.2,
  fewSmall: 0.02,
  /** It also saves under this share of what the usual one does. Siblings hide some of a large unit's edges, which spreads those more. */
  slight: 0.45,
  /** The passes in which their children may take other edges, before any is seeded again. */
  mending: 3,
  /** A unit may take over the samples of one that has this share of its positive children. */
  succeeds: 0.6,
  /** A stand-in for a deleted parent must make up this share of the loss. */
  heir: 0.05,
  /** The share of its edges that a node gives up in a shake. */
  shaken: 0.5,

  // The loop

  /** The units are found on this many samples. Each later stage has `growth` times as many, up to `mostOnes` ones. */
  firstSamples: 8192,
  growth: 5,
  mostOnes: 8e7,
  /** The passes of a turn, and the most while the first level is warm. */
  passes: 4,
  warmPasses: 8,
  /** A turn that gains under this share of what the net and its codes cost is the last, and under `slow`, the top is trimmed. */
  progress: 0.06,
  slow: 0.2,
  /** One that gains under this share, and leaves nothing to trim, needs no slow turn after it. */
  still: 0.02,
  /** A first turn that gains under this share of the cost shows that the first level is faint, and is undone. */
  faint: 0.04,
  /** It stays so below the mean weight `aloft`, while each turn gains `climb` or multiplies its units. */
  aloft: 5,
  climb: 0.005,
  growing: 1.05,
  /** Another turn follows one that has shed this share of a level's units. */
  shedding: 0.008,
  mostTurns: 24,
  /** A layer stays on top if its nodes cost under this share of what they would alone, and those that it reaches make up this share of that. */
  explained: 0.6,
  reached: 0.75,
  /** The mean weights through which the codes of new samples are drawn. */
  thaw: [2.2, 3.2, 4.7, 7],
  /** A layer has real weights if this share more of its cancelled cells are on than of its idle ones, and this share of its edges is negative. */
  contested: 0.12,
  signed: 0.1,
  /** With more misses than this for each 1, the samples alone leave the codes in doubt, and the layers stay together. */
  noisy: 0.05,
  /** With fewer misses than this for each 1, wrong parents can hide, and each node starts again from a cover. */
  exact: 0.01,
  /** The cells that the passes may visit. Past 2,048 nodes it grows as their root. Starting on a node takes as long as `perNode` visits. */
  work: 2.9e9,
  perNode: 1500,
  /** What admitting samples and finishing with them take, in passes. */
  admitting: 2,
  finishing: 4,
} as const;

export interface Rules {
  /** A new edge is tried from the first weight on, and gets at least the least. A weaker one only blurs its unit. */
  readonly firstWeight: number;
  readonly leastWeight: number;
  /** A unit that gains under `fair` of its own cost needs its weak children, so its young share falls, to `needy` of itself. */
  readonly fair: number;
  readonly needy: number;
  readonly mostStray: number;
}

/**
 * Where many units are on at once, a unit's codes barely show the children that it lacks, so it must take them on trust.
 * And strays would let such a level harden around its missing units.
 */
export const RULES: Record<"usual" | "faint", Rules> = {
  usual: { firstWeight: 1, leastWeight: 1, fair: 0.3, needy: 0.1, mostStray: 0.3 },
  faint: { firstWeight: 0.5, leastWeight: 2, fair: 0.6, needy: 0, mostStray: SETTINGS.floor },
};
