// Chooses each node's ±1 edges, given a draw of the codes. A node has an edge if, in the unit's samples, its bits
// are surely over a share of the way from what they would be without the edge to what they would be with it.

import { Bytes, Floats, Ints } from "../arrays";
import { setConstants, softplus } from "../logistic/lanes";
import { CELLS, LOWEST_SUM, WIDTH } from "./cells";
import { applyEdge, countCells, FULL, MAX_SUMMED, Strip, sumResiduals } from "./strip";

@unmanaged
class Refit {
  /** Per unit, that share. */
  shares: Floats;
  /** The standard errors by which a new edge and an old one must pass it, and that make a unit worth the test. */
  margins: Floats;
  /** Whether edges may be negative, and whether a node may try a higher threshold. */
  signed: i32;
  raising: i32;
  /** Per unit, 0. */
  isParent: Bytes;
  /** Per unit, the mean residual of the node in hand over its samples, or 0 if that is chance. */
  pulls: Floats;
  /** The result: per node its edges, and per edge the nats that it saves. */
  starts: Ints;
  edges: Ints;
  gains: Floats;
  count: i32;
}

/** Added to every variance, as if a few cells were always in doubt. */
const DOUBT: f32 = 1;
/** The bytes of one sign's scores: a vector for each byte that a cell can be. */
const SCORES: usize = 256 * 16;
/** The biases that a trial compares: this many to a step of the threshold, up to this threshold. */
const BIASES_PER_STEP = 8;
const HIGHEST_THRESHOLD = 3;

/** What a bit costs at these log-odds, less a constant. */
function surprise(strip: Strip, odds: f32, bit: i32): f32 {
  const costs = softplus(f32x4(-odds, odds, odds + strip.slope[1], 0));
  return bit ? f32x4.extract_lane(costs, 0) : f32x4.extract_lane(costs, 1) - f32x4.extract_lane(costs, 2);
}

/** Per cell, for an edge that it lacks: the residual, the whole effect, a variance, and the nats that the edge saves. */
function tabulateScores(strip: Strip, node: i32, scores: usize): void {
  for (let negative = 0; negative < 2; negative++) {
    const sign = 1 - 2 * negative;
    const table = scores + SCORES * negative;
    for (let cell = 0; cell < CELLS; cell++) {
      const without = strip.chance(node, cell);
      const effect = strip.chance(node, cell + 2 * sign) - without;
      const halfway = without + effect / 2;
      const odds = strip.biases[node] + strip.slope[0] * <f32>(LOWEST_SUM + (cell >> 1));
      const gain =
        surprise(strip, odds, cell & 1) - surprise(strip, odds + <f32>sign * strip.slope[0], cell & 1);
      const residual = <f32>sign * (<f32>(cell & 1) - without);
      v128.store(table + 16 * cell, f32x4(residual, abs(effect), halfway * (1 - halfway), gain));
    }
    for (let byte = CELLS; byte < 256; byte++) {
      const nearest = (byte & 1) + (byte < 128 ? CELLS - 2 : 0);
      v128.store(table + 16 * byte, v128.load(table + 16 * nearest));
    }
  }
}

/** The sum of an edge's scores over its unit's samples. The cells may already have it. */
function scoreEdge(strip: Strip, node: i32, edge: i32, present: bool): v128 {
  const cells = changetype<Bytes>(strip.cellsOf(node));
  const uses = strip.uses;
  const table = strip.scores + SCORES * (edge & 1);
  const back = present ? 2 - 4 * (edge & 1) : 0;
  let even = f32x4(0, 0, DOUBT, 0);
  let odd = f32x4.splat(0);
  let i = strip.useStarts[edge >> 1];
  const end = strip.useStarts[(edge >> 1) + 1];
  for (; i + 1 < end; i += 2) {
    even = f32x4.add(even, v128.load(table + 16 * ((cells[uses[i]] - back) & 255)));
    odd = f32x4.add(odd, v128.load(table + 16 * ((cells[uses[i + 1]] - back) & 255)));
  }
  if (i < end) even = f32x4.add(even, v128.load(table + 16 * ((cells[uses[i]] - back) & 255)));
  return f32x4.add(even, odd);
}

/** Notes the edge if it passes its share by `margin` standard errors, and says whether it does. */
function admit(strip: Strip, refit: Refit, node: i32, edge: i32, present: bool): bool {
  const score = scoreEdge(strip, node, edge, present);
  const surplus = f32x4.extract_lane(score, 0) - refit.shares[edge >> 1] * f32x4.extract_lane(score, 1);
  if (surplus <= refit.margins[i32(present)] * sqrt(f32x4.extract_lane(score, 2))) return false;
  refit.gains[refit.count] = f32x4.extract_lane(score, 3);
  refit.edges[refit.count++] = edge;
  return true;
}

/** The mean change in a node's residual that an edge of this sign would make. */
function meanShift(strip: Strip, node: i32, sign: i32): f32 {
  let shift: f32 = 0;
  for (let cell = 0; cell < CELLS; cell++) {
    const change = strip.chance(node, cell + 2 * sign) - strip.chance(node, cell);
    shift += <f32>strip.counts[CELLS * node + cell] * change;
  }
  return (FULL * shift) / <f32>strip.samples;
}

/** Adds the edges that pass, and leaves a pull for each unit that is more than chance but does not. */
function addEdges(strip: Strip, refit: Refit, node: i32): void {
  const mean = strip.moments[2 * node];
  const spread = refit.margins[2] * refit.margins[2] * strip.moments[2 * node + 1];
  // A unit's samples are not like the mean one, so it need show only half of the share.
  const rise = 0.5 * meanShift(strip, node, 1);
  const fall = 0.5 * meanShift(strip, node, -1);
  for (let unit = 0; unit < strip.units; unit++) {
    const uses = <f32>min(MAX_SUMMED, strip.useStarts[unit + 1] - strip.useStarts[unit]);
    const sum = <f32>load<i16>(strip.sums + 2 * <usize>(WIDTH * unit + node)) - uses * mean;
    refit.pulls[unit] = 0;
    if (sum * sum < uses * spread + 4 * FULL * FULL || refit.isParent[unit]) continue;
    const edge = 2 * unit + i32(sum < 0);
    const likely =
      sum > 0
        ? sum > uses * refit.shares[unit] * rise
        : refit.signed && sum < uses * refit.shares[unit] * fall;
    if (likely && admit(strip, refit, node, edge, false)) applyEdge(strip, node, edge, 1);
    else refit.pulls[unit] = sum / uses;
  }
}

/** The least that the node's counted cells can cost. It takes the bias that does that. */
function fitBias(strip: Strip, node: i32): f32 {
  const slope = strip.slope[0];
  let least = f32.MAX_VALUE;
  for (let step = 0; step <= BIASES_PER_STEP * (HIGHEST_THRESHOLD + 1); step++) {
    const bias = (-slope * <f32>step) / <f32>BIASES_PER_STEP;
    let cost: f32 = 0;
    for (let cell = 0; cell < CELLS; cell++) {
      const count = strip.counts[CELLS * node + cell];
      if (count > 0)
        cost += <f32>count * surprise(strip, bias + slope * <f32>(LOWEST_SUM + (cell >> 1)), cell & 1);
    }
    if (cost > least) break;
    least = cost;
    strip.biases[node] = bias;
  }
  return least;
}

/**
 * A node that needs two parents on shows only a part of each one's effect, so none of them passes alone. This takes
 * together all that pull at least half as hard as the hardest, and keeps them if some bias makes that cheaper.
 */
function tryRaising(strip: Strip, refit: Refit, node: i32): void {
  let hardest: f32 = 0;
  for (let unit = 0; unit < strip.units; unit++) hardest = max(hardest, refit.pulls[unit]);
  if (hardest === 0) return;
  const bias = strip.biases[node];
  const before = fitBias(strip, node);
  const first = refit.count;
  for (let unit = 0; unit < strip.units; unit++) {
    if (refit.pulls[unit] < hardest / 2) continue;
    applyEdge(strip, node, 2 * unit, 1);
    refit.gains[refit.count] = 0;
    refit.edges[refit.count++] = 2 * unit;
  }
  countCells(strip, node);
  if (fitBias(strip, node) + <f32>(refit.count - first) * refit.margins[3] < before) return;
  while (refit.count > first) applyEdge(strip, node, refit.edges[--refit.count], -1);
  strip.biases[node] = bias;
  countCells(strip, node);
}

/** Writes the nodes' new edges, and counts their cells again. */
export function refitStrip(strip: Strip, nodes: i32, refit: Refit): void {
  setConstants();
  sumResiduals(strip, nodes);
  for (let node = 0; node < nodes; node++) {
    const start = strip.edgeStarts[node];
    const end = strip.edgeStarts[node + 1];
    tabulateScores(strip, node, strip.scores);
    for (let i = start; i < end; i++) {
      refit.isParent[strip.edges[i] >> 1] = 1;
      if (!admit(strip, refit, node, strip.edges[i], true)) applyEdge(strip, node, strip.edges[i], -1);
    }
    const kept = refit.count - refit.starts[node];
    addEdges(strip, refit, node);
    for (let i = start; i < end; i++) refit.isParent[strip.edges[i] >> 1] = 0;
    if (kept < end - start || kept < refit.count - refit.starts[node]) countCells(strip, node);
    if (refit.raising) tryRaising(strip, refit, node);
    refit.starts[node + 1] = refit.count;
  }
}
