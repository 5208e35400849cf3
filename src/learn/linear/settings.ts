/* The linear learner's settings. */

/** The loop, and when it stops. */
export const LOOP = {
  /** Under this share of the variance, what is left lies in a few rows, and more random rows would add little. */
  nearlyExact: 1e-3,
  /** Residual variances that differ by less than this share are the same. */
  progress: 0.01,
  /** A round stalls when it lowers that variance by less than this share. More rows then help more than another round. */
  slowProgress: 0.2,
  /** Tidying can cycle, so the last rows get only this many stalled rounds. */
  maxStalls: 2,
  /** A rough fit is getting nowhere when twice the rows leave it this share of its roughness. */
  stuck: 3 / 4,
  /** So is one whose edges they multiply by this, as they do those of mixtures, which fade out over all the nodes. */
  swollen: 4 / 3,
  /** Counts that differ by less than this share are the same. */
  steady: 0.002,
  /** With more units, each holds too small a share of an offset for a refit to put it there. */
  fewUnits: 64,
  /** The missed rows that end the first census early. The quota grows fast, so that there are few censuses. */
  firstQuota: 64,
  quotaGrowth: 8,
  /** A fit that reproduces this share of the rows exactly shows that they have no noise. */
  mostlyExact: 1 / 2,
} as const;

/** Which rows and columns are held. */
export const ROWS = {
  /** Enough to find units that fire in 1% of the samples, and few enough to stay in cache. */
  first: 2048,
  /** The set doubles up to this many cells, within these bounds on its rows. */
  cells: 2 ** 26,
  leastCapacity: 8192,
  mostCapacity: 65_536,
  /**
   * A column is on a scale of its own when it never strays from its first value by this share of the lower quartile's
   * deviation. A small deviation would not tell, since a column that is rarely driven has one too.
   */
  otherScale: 1 / 2,
  /** A row is wild when most of its values are this many deviations out. Sparse units move few, and noise one in 80. */
  wild: 2.5,
  /** With fewer columns, noise or one unit would do the same. */
  leastWildColumns: 16,
  /** A row is loud when it is over this many `times` as long as one that this `share` of the first rows are within. */
  loud: { times: 2, share: 0.9 },
  /** Samples are sparse up to this share of non-zero cells, and this many of them, since their places are held. */
  sparse: 1 / 16,
  mostNonZeros: 2 ** 25,
  /** The rows read so far may run this share of that bound ahead of their own. Dense samples do so at once. */
  headStart: 1 / 16,
  /** Discovery needs units that are seldom on, so blank rows stay until no column is non-zero in more than this share. */
  seldom: 1 / 8,
  /** A row is reproduced exactly up to this misfit, which is one node off by under 1% of a weight. */
  exactMisfit: 1e-3,
  /** A row is missed when its misfit passes 1 plus this many times what the noise accounts for. */
  missedMisfit: 4,
} as const;

/** The search for new units. */
export const DISCOVERY = {
  /** Starts per wave: a share of the nodes, so that few of them end on the same unit, within these bounds. */
  waveShare: 1 / 16,
  leastWave: 48,
  mostWave: 512,
  /**
   * Discovery ends when under this share of a wave's starts give a new unit. Refitting is then the cheaper gain. While
   * much is unexplained the share is that much less, since every find makes the next one easier.
   */
  minYield: 0.15,
  /** Two finds of one wave at a larger cosine explain the same cells, so only the first is taken. */
  rival: 0.3,
  /** Dense discovery takes time in proportion to its units' weights, so it gives up on a layer with more than this many. */
  mostDenseWeights: 2 ** 18,
  /** Weights that were found in a noisy residual are off by some of that noise, and the error must not pass for a unit. */
  lingeringNoise: 1 / 4,
  /** The rows whose median tells how loud a unit's rows are. */
  loudnessProbes: 5,
} as const;

/** The same in filtered rows. */
export const FLAT = {
  /** λ: directions with more than this share of a node's variance are taken out. */
  ridge: 0.02,
  /** Rows vote from this many deviations up. */
  tail: 3,
  /** A start keeps its few largest nodes for the first steps, and then those that stand out from the median. */
  steps: { seeding: 2, all: 8, undoing: 2 },
  seedNodes: 16,
  significant: 4.15,
  /** A direction that has not found a unit is skewed less than this. */
  leastSkew: 1,
  /** The search ends with a wave of starts of which under this share give a new unit. */
  wave: { starts: 512, leastYield: 0.015 },
  /** The voters show about half of a unit, since the filter takes the predictable part of a departure too. */
  unseenFactor: 2,
  /** Any low rate will do, since the first refit measures it. */
  firstRate: 0.05,
} as const;

/** Composites and fragments. */
export const TIDY = {
  /** Units are compared only if they share this much of the smaller one's children. Unrelated ones seldom do. */
  related: 1 / 4,
  /** A unit contains a smaller one when its weights on that one's children are in proportion, up to this cosine. */
  contains: 0.75,
  /** Shared children must be this much less likely than the luckiest of all pairs would show. */
  chanceNats: 2,
  /** What a subtraction leaves under this share of the largest weight is error. A refit brings back what is not. */
  leftover: 1 / 4,
  /**
   * Sets of rows are taken to be the same up to the encoder's slips, whose share lies within these bounds. Allowing
   * more than the noise calls for would fuse the units that a layer above nearly always switches on together.
   */
  leastSlips: 0.005,
  mostSlips: 0.05,
  slipsPerNoise: 1 / 4,
  /** A fragment's partner shows in this share of its first few rows, so only such units are compared in full. */
  probeRows: 8,
  probeShare: 3 / 4,
  /** Halves fire together this many times as often as chance would have it. */
  farOverChance: 4,
  /** Two weights cancel when their sum is under this share of the largest. */
  cancelled: 0.05,
  /** A unit with under this share of the median unit's children may be no more than a patch on others. */
  scrap: 1 / 4,
} as const;

/** Offsets and rounding. */
export const FINISH = {
  /** Units that were not found leave a node an offset too, but one under this share of its residual's deviation. */
  offsetShare: 0.5,
  /** An offset also has to pass this many standard errors of a mean, since it sums the errors of all its parents. */
  offsetErrors: 10,
  /** Under these shares of the data's deviation, an offset and a residual are rounding. */
  noOffset: 1e-3,
  noNoise: 1e-4,
  /** Weights are taken to be of one size when this share of them lies within this many standard errors of it. */
  oneSizeShare: 0.9,
  errors: 3,
  /** The error allowed to a weight even without noise, as a share of its size: stray samples move it a little. */
  slack: 0.001,
  /** Rounding is safe only where this many standard errors separate an edge from no edge. */
  roundingErrors: 5,
} as const;

/** The verdict. */
export const VERDICT = {
  /** The pairs among this many rows measure the residual's correlations well enough, at a small cost. */
  pairedRows: 512,
  /** The residual's correlations count from this many standard errors. */
  chanceErrors: 4,
  /** A layer is rough when this share of its units are tangled, or this share of the variance is left in correlations. */
  rough: { tangled: 1 / 4, missing: 1 / 20 },
  /** It is sound up to this share of either. */
  sound: 0.1,
  /** The codes have amplitudes if letting them have those leaves no more than this share of what was missing. */
  leftByAmplitudes: 1 / 4,
  /** A unit seen less often than this is barely known. From this share of them, others were likely not seen enough. */
  wellSeen: 20,
  fewUnits: 0.02,
  /** A few units make few distinct rows, so being in this share of those is as good. */
  common: 1 / 4,
  /** With a smaller share of distinct rows, more samples would bring mostly copies. */
  repetitive: 1 / 2,
  /** Weights with a larger standard error, as a share of their size, would still move visibly. */
  wellMeasured: 0.05,
  /** Noise is not Gaussian when a fourth moment is this many times a Gaussian's. */
  heavy: 2,
} as const;
