/* The logistic learner's settings. */

/** The passes. */
export const TRAINING = {
  /**
   * In nats, as shares of the penalty on a weight's size: what an edge costs, and what a new one must gain. The
   * codes are random, so without that higher bar edges would come and go at every pass.
   */
  edgeShares: { price: 0.1, entry: 0.8 },
  /** The sweeps that bring a new sample's chain near enough to it. */
  warmUpSweeps: 6,
  /** New units all look alike at first, since each picks up the length of the rows. With fewer passes they are folded. */
  settlingPasses: 12,
  /** Units whose weights have a higher cosine are one unit twice. */
  twinCosine: 0.95,
  /** The passes whose mean is the result, fewer where an earlier net steadies them, and the fewest in each window. */
  averaged: { passes: 28, resumed: 14, perWindow: 4 },
  /** An edge that was there in a few passes only has a mean below this, and is left out. */
  leastWeight: 0.02,
} as const;

/** New units. */
export const GROWTH = {
  /** A new unit's weights, its most children, and how many of a batch of new units are on in a sample. */
  seed: { weight: 2.5, children: 30, active: 2 },
  maxRate: 0.1,
  /** Trying fewer units than this saves no time worth having. */
  fewUnits: 128,
  /** A unit accounts for a child on which it has this weight. */
  strong: 1,
  /** Samples to try for each new unit, since many leave under two ones. */
  tries: 16,
  /** In a wider table a sample's ones are a good enough start, and the pairs take long to count. */
  mostTreeNodes: 256,
  /** Two nodes are linked only if their correlation is this many standard errors. */
  standardErrors: 4,
  /** Two children have one correlation, which can't tell a parent's two weights apart. A layer needs a unit with more. */
  tellingChildren: 3,
} as const;

/** What held-out rows decide. */
export const SEARCH = {
  /** A tenth of the rows are held out, but a quarter up to this many, and never more ones than this. */
  heldOut: { share: 0.1, smallShare: 0.25, smallRows: 300, ones: 30_000 },
  /** A row is a pattern of the table if it has over this many `times` the median row's copies, or this `share` of all. */
  pattern: { times: 4, share: 1 / 32 },
  /** Short rows repeat by chance, in unseen samples too. Copies are kept together only past this share of the rows. */
  chanceCopies: 1 / 5,
  /** The net's shape is chosen on this much of the table at most, since each trial costs as many passes. */
  searched: { rows: 2 ** 15, ones: 2 ** 20 },
  /** Three units give eight lengths. More would only take slices of the columns, and look like topics. */
  lengthUnits: 3,
  /** The factor from the units of one try to the next, and the share that survives when they are too few. */
  widths: { factor: 4, crowded: 0.6 },
  /** A new layer starts with a unit for every four below, and is not tried with fewer than four. */
  narrowing: 4,
  /** Units with a higher cosine may be one unit twice. A unit has 0.71 with its union with another. */
  alikeCosine: 0.75,
  /** The penalty starts here, and moves by this factor, this many times at most. */
  penalties: { first: 2.5, factor: 2, steps: 3 },
  /**
   * Half the penalty gives about three times the edges, which are slower to use and to read. So it must add this share
   * to the gain over independent columns, and is not tried once a pass visits this many edges of active units.
   */
  denser: { gain: 0.01, visits: 2 ** 24 },
  /** The passes of a trial that are averaged. */
  averaged: 6,
  /** A deep net needs more annealing steps before its likelihood shows, so depth is judged with more. */
  steps: { flat: 12, deep: 48 },
  /** Units carry only the rows' length if shuffled rows keep this share of the gain over independent columns. */
  lengthShare: 0.9,
} as const;
