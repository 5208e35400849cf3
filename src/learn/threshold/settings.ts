/* The settings of the exact steps, which learn one threshold layer in whole numbers. */

/** What a layer must save. */
export const COST = {
  /** A class with no cells yet is taken to err once in twenty: half a miss in this many cells. */
  priorCells: 10,
  /** Of what units cost, the share that they must save on top to count as more than chance. */
  leastReturn: 0.25,
} as const;

/** The loop, and when it stops. */
export const ROUNDS = {
  most: 20,
  /** A round that lowers the cost by less than this share has stalled. */
  minProgress: 1e-4,
  /** Noise moves codes and rare units about for ever. A change by less than this share of what the misses cost is no more. */
  lostInNoise: 0.01,
  /** Rarer units wait behind rare ones, so a round that adds so many units, and this share more, is not the last for that. */
  growing: { units: 8, share: 0.01 },
  /** Units may still change in a stalled round, but after this many they are going in circles. */
  maxStalls: 2,
  /** A lost layer gets another round only if the last one left less than this share of its doubts. */
  stillLost: 0.95,
  /** True finds save this much for each nat that they cost, and at most this share of them overlap, and a few more. */
  astray: { yield: 0.5, overlapping: 0.04, few: 16 },
  /** After discovery, a wild row has misses at this share of the nodes, and this many times the usual number. */
  wild: { share: 1 / 8, times: 10 },
  /** Fewer misses than this are as likely a rare unit. */
  fewestWild: 32,
  /** In a layer with under this share of its cells on, units seldom hide each other. */
  sparse: 1 / 48,
  /** Real weights make up to this share of the nodes look raised. */
  fewRaised: 0.15,
} as const;

/** How many samples are read and held. */
export const STAGES = {
  /** Discovery starts with this many ones per node: about 20 samples for each of a node's parents. */
  firstOnesPerNode: 330,
  /** Fewer samples than this save no time worth having. */
  firstSamples: 5000,
  /** Every stage refits most nodes, so few large stages cost less than many small ones. */
  growth: 7,
  /** Past this many entries, or a quarter of the first stage's ones, exact samples are no longer kept. */
  keepAllEntries: 2 ** 21,
  /** Past this many entries, or the first stage's ones, the working set is full. */
  maxEntries: 2 ** 24,
} as const;

/** Which nodes are searched for new units. */
export const SWEEP = {
  /** A unit has dozens of children and each anchor finds all its parents, so a first wave of few finds many. */
  firstWaveShare: 1 / 32,
  /**
   * A wave walks the usual sample at most this many times, and such a wave that finds nothing ends the sweep. Without
   * that, rows of noise would take time as the square of their length.
   */
  maxVisits: 512,
  /** One sample can't show that its ones belong together. */
  minUnexplained: 2,
  /** If a layer explains a tenth of the ones, this many anchors all miss it once in a million times. */
  probeAnchors: 128,
  /** A find is common if it has this share of the uses of the find at that rank, from the top. */
  common: { share: 0.4, rank: 1 / 8 },
} as const;

/** The search from one node. */
export const ANCHOR = {
  /** Keeps a tile in the second-level cache. Refitting adds the children that did not fit. */
  maxPartners: 1024,
  /** A node joins the tile on evidence that at most this many nodes would show by chance. */
  chancePartners: 256,
  /** Where parents cover less than this share of the cells, those cells may as well pass for zeros. */
  negligibleCover: 0.01,
  /** Partners that may lead nowhere before the anchor is given up. */
  maxFailures: 2,
  /** Each seed beyond the first cuts chance co-firing by its base rate. Four leave next to none. */
  maxSeeds: 4,
  /** Fewer samples than this can't tell a child from a chance partner. */
  minNarrowed: 6,
  /** A partner with this excess is on in nearly all the samples, so it would not narrow them. */
  pureExcess: 0.9,
  maxAlternations: 6,
  /** A child's excess must reach this share of the third highest. A mix of two units gives about half. */
  excessShare: 0.6,
  /** A sample must have this share of the children on. At half, the samples of two units would pass as one. */
  onShare: 0.6,
  /** No single absent child may veto a sample, since a negative edge can cancel any of them. */
  maxRate: 0.95,
  /**
   * A node outside the unit with this excess, these hits and this many times the bar hints that the unit is the
   * overlap of two causes, one of which has half its samples. A lower excess is what a layer above gives siblings.
   */
  rival: { excess: 0.4, hits: 10, bars: 3 },
  maxRestarts: 3,
  /** A unit's missing children fire with it in all their samples but those that chance adds. */
  hostedShare: 0.6,
} as const;

/** The search from frequent pairs. */
export const WIDE = {
  /** In a denser layer a related pair is hardly more frequent than any other, and a smaller one is quick anyway. */
  suited: { density: 1 / 10, ones: 2 ** 20 },
  /** Each round counts in four lots, of one in 2 to this power of the nodes. Rows shrink, so larger lots cost no more. */
  lots: { count: 4, bits: [4, 4, 3, 2] },
  /** A round that leaves this share of its ones is the last. If they are this share of all, the layer is not of this kind. */
  left: { last: 0.75, unsuited: 0.25 },
  /** A pair of unrelated nodes passes for frequent this often, and a find has a false child this often. */
  falseAlarm: { pair: 1e-5, child: 0.05 },
  /** A true child is taken to be on in this share of its unit's samples, and a unit to have this many. */
  present: 0.65,
  uses: 20,
  mostRows: 60,
  fewestChildren: 3,
  /** A lot may have this many times its share of all the ones, and of one row's. Rows past that are left out. */
  surplus: { all: 2, row: 16 },
  /** Where more than this share of the pairs are frequent, units fire together, and a pair does not point to one. */
  mostFrequent: 1 / 16,
  /** A pair is put down to a unit that is on in this share of so many of its rows. */
  hosted: { rows: 6, share: 0.7 },
  /** So many finds are tested, each with this chance of a false alarm. Noise and thresholds make under `share` of them overlap. */
  groups: { probes: 512, alarm: 0.01, share: 0.3 },
} as const;

/** The proposals for what is too rare to be noise. */
export const RARE = {
  /** With more than this share of the ones unexplained, they are noise or the layer is rough. */
  maxUnexplained: 0.05,
  /** Past this many misses, which lost ones can give, these steps would take longer than all the rounds. */
  maxMisses: 2 ** 20,
  /** A node stands out with this many times the mean number of misses in a class. */
  outlier: 3,
  /** A unit with one use is believed where the others' uses give at least this chance that there is such a unit. */
  minLoneChance: 0.01,
  /** So it is under thresholds, if this share of the units have few uses. In other layers it would only name a stuck code. */
  manyRare: 0.02,
} as const;

/** The searches for a node's parents and threshold. */
export const REFIT = {
  /** Where negative edges are under this share of all, most of them only patch flaws. */
  rareNegative: 0.01,
  /** The ones that stand for all of a node's. */
  probes: 512,
  /** The units with this share of the best rank are looked at first. */
  leading: 1 / 16,
  /** Degrees weigh this little, so that they only break ties, and costs closer than that are equal. */
  tieBreak: 0.01,
  rounding: 1e-4,
  /**
   * The nodes on which thresholds are tried before all get them, and their share in what the mean one's parents save. That
   * counts as the price of so many edges more, since chance saves a little.
   */
  raising: { nodes: 32, share: 0.01, edges: 8 },
  /** A wrong threshold leaves more misses than this for each 1 of the node. Noise and flawed codes leave fewer. */
  wrongShare: 0.2,
  /** The units that join the node's own parents in the regression, the samples that it takes, and its sweeps over the weights. */
  regression: { candidates: 40, samples: 2 ** 14, sweeps: 12 },
  /** A node also starts from the units that are on in several of its ones, with this surprise in nats. */
  recurring: 3,
  /** An odd sample or two can't take an edge from an earlier unit, or give it a positive one to an earlier node. */
  witnesses: 3,
} as const;

/** Which units stand trial, and on how many samples. */
export const TIDY = {
  /** So many plain units stand for all. */
  plainProbes: 2 ** 10,
  /**
   * A plain unit has these shares of the median's positive children, uses, their product, and edges. A fusion has too much
   * of the product, and a patch too many edges.
   */
  plain: { size: [0.6, 1.6], uses: [0.3, 3], cells: [0, 1.8], edges: [0, 1.6] },
  /** A unit is compared with those that have so many of a few of its children. */
  heirs: { children: 6, shared: 3 },
  /** A unit with one positive child is no more than a name for that child's noise, unless it cancels others. */
  minChildren: 2,
  /** A unit used under this share of the median unit's uses may only patch another's flaws. */
  rareShare: 0.1,
  /** Chance alone makes units with this few positive children. */
  small: 3,
  /** Samples that are enough to see which units fire with a given one. */
  companionProbes: 32,
  /** A unit with no other in this many of a few of its samples has no companion. */
  glance: { probes: 8, hits: 3 },
  /** A companion fires with a unit this much of the way from chance to always. */
  companionExcess: 0.5,
  /**
   * A composite holds this many of a smaller unit's children, and that many more for each that it lacks because its
   * other parts cancel it. Chance overlaps stay well below.
   */
  part: { children: 3, perAbsent: 1.25 },
  /** A patch has so many edges opposite to another unit's, and at most this share of its samples lack that unit. */
  patch: { opposed: 6, outside: 0.2 },
  /** Each half is off in this share of a fusion's samples, and has so many children of its own. */
  half: { off: 0.1, children: 2 },
  halfProbes: 128,
  /** Samples that show whether a full trial by encoding has any hope. */
  trialProbes: 4,
  /** A trial by encoding takes this many of the unit's samples to stand for all. Most units are cleared by a quarter of them. */
  maxTried: 64,
  /** Under thresholds, so rare a unit may only name the samples in which single switches got stuck. Its trial searches further. */
  fewUses: 8,
} as const;

/** Real weights. */
export const WEIGHTS = {
  /** Under real weights a cancelled node is on about half the time, and under noise only as often as an idle one. */
  hint: { overIdle: 2, atLeast: 0.02 },
  /** Nodes on which real weights are tried before all get them. */
  trialNodes: 32,
  /** The candidates with the most votes that are looked at closely, for each edge that is added. */
  maxCandidates: 16,
  /** Past this many patterns the linear program is slow, and weights that are given as a start take its place. */
  manyPatterns: 1024,
  /** Many patterns leave the weights little room, so the walk ends after this many sweeps, or visits to a pattern. */
  walk: { sweeps: 400, visits: 2 ** 20 },
} as const;

/** The verdict. */
export const VERDICT = {
  /** The share up to which each verdict is given. */
  flaw: { recovered: 0.04, partial: 0.25 },
  /** Only some false units look it. With more than this share in doubt, most may be false. */
  maxDoubtful: 1 / 8,
  /** Past this many misses, rounds on such a layer are slow. */
  manyMisses: 2 ** 18,
  /** The units that stand for all while a layer is learned, and the plain ones that do in its verdict. */
  probes: { early: 2 ** 9, atLast: 2 ** 13 },
  /** In a deep net true units may be very rare. One that only patches others also has under this share of the usual children. */
  smallShare: 2 / 3,
  /** A true unit is taken to overlap another beyond chance this often. */
  falseOverlap: 0.01,
  /** The rows whose pairs are compared for a verdict and at a glance, the nodes that stand for all, and the most misses that are counted. */
  tested: { rows: 2048, inGlance: 768, nodes: 256, misses: 2 ** 19 },
  /** Rows only repeat if under this share of them is there just once. */
  fewNew: 0.02,
  /** A few wild rows would outweigh all the others, so this share of them, the worst explained, is set aside. */
  setAside: 0.01,
  /** Independent noise gives the rows' sums a variance that is the sum of the columns'. Uneven rows give this many times that. */
  uneven: 3,
  /** Under this many misses for each 1, too little is left to show in the dependence of all columns together. */
  negligibleMisses: 0.005,
  /** A row or a node passes for more than chance this often. */
  falseAlarm: 1e-3,
} as const;
