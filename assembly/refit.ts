// Chooses one node's parents, given the codes.

import { Bytes, Doubles, Ints } from "./arrays";
import { Ballot, listCandidates, NEVER } from "./refit/ballot";
import {
  applyEdge,
  CANCELLED,
  Column,
  DRIVEN,
  DRIVEN_ONE,
  DRIVEN_ZERO,
  forceEdge,
  IDLE,
  keepMisses,
  tryEdge,
} from "./refit/column";
import { missCost } from "./refit/cost";

export {
  clearColumn,
  fillColumn,
  forceEdge,
  keepMisses,
  listTouched,
  setThreshold,
  tryEdge,
} from "./refit/column";

/** An edge that breaks more cells than this for each that it mends marks a noisy context, not a cause. */
const BROKEN_PER_MENDED = 3;
const MAX_PASSES = 8;
/** A candidate left with less than this share of its saving mostly stood in for a better one, and is ranked again. */
const KEPT_SAVING: f64 = 0.5;
/** An edge that mends this many cells and earns its cost this many times over rests on solid evidence. */
const SOLID_MENDED = 2;
const SOLID_COSTS: f64 = 2;
/** Most positive edges are solid on this many of their unit's samples, which spares a walk over the rest. */
const FIRST_USES = 32;
/** Where `NodeFit.prices` has the cost of an edge. */
const EDGE = 6;

@unmanaged
class NodeFit {
  thinCount: i32;
  column: Column;
  ballot: Ballot;
  /** The three classes' priors, and then the cost of an edge. */
  prices: Doubles;
  /** Per class, what the node's misses cost now. */
  costs: Doubles;
  /** The edges that pay but are not solid. */
  thin: Ints;
  /** Per edge, 1 if the node had it when it was loaded. */
  loaded: Bytes;
  /** Per unit, a sliver off the cost of its negative edge if that is new, and if it was loaded. May be null. */
  favours: usize;
  /** The candidates that pay, the best first, and what they save. */
  paying: Ints;
  savings: Doubles;
}

function favourOf(fit: NodeFit, edge: i32): f64 {
  return fit.favours && edge & 1 ? changetype<Doubles>(fit.favours)[edge - 1 + fit.loaded[edge]] : 0;
}

function classCost(fit: NodeFit, cellClass: i32, moreZeros: i32, moreOnes: i32): f64 {
  const zeros = fit.column.tally[2 * cellClass] + moreZeros;
  const ones = fit.column.tally[2 * cellClass + 1] + moreOnes;
  return missCost(fit.prices, cellClass, cellClass === DRIVEN ? zeros : ones, zeros + ones);
}

function price(fit: NodeFit): void {
  for (let cellClass = IDLE; cellClass <= DRIVEN; cellClass++)
    fit.costs[cellClass] = classCost(fit, cellClass, 0, 0);
}

/** The cells that are right only with the edge just tried. */
function mendedBy(column: Column, edge: i32, direction: i32): i32 {
  return direction * (edge & 1 ? -column.change[DRIVEN_ZERO] : column.change[DRIVEN_ONE]);
}

/** How much less the misses cost with the edge just tried than without it. */
function worthOf(fit: NodeFit, edge: i32, direction: i32): f64 {
  const change = fit.column.change;
  const broken = direction * (edge & 1 ? -change[DRIVEN_ONE] : change[DRIVEN_ZERO]);
  const mended = mendedBy(fit.column, edge, direction);
  if (mended <= 0 || broken > BROKEN_PER_MENDED * mended) return 0;
  let saving: f64 = 0;
  for (let cellClass = IDLE; cellClass <= DRIVEN; cellClass++) {
    const zeros = change[2 * cellClass];
    const ones = change[2 * cellClass + 1];
    if (zeros | ones) saving += fit.costs[cellClass] - classCost(fit, cellClass, zeros, ones);
  }
  return <f64>direction * saving;
}

/** What mending so many of a class's misses would save, if that broke nothing. */
function bestSaving(fit: NodeFit, cellClass: i32, votes: i32): f64 {
  const driven = cellClass === DRIVEN;
  const mended = min(votes, fit.column.tally[2 * cellClass + i32(!driven)]);
  if (mended === 0) return 0;
  return fit.costs[cellClass] - classCost(fit, cellClass, driven ? -mended : 0, driven ? 0 : -mended);
}

function couldPay(fit: NodeFit, negative: bool, votes: i32): bool {
  const saving = negative
    ? bestSaving(fit, DRIVEN, votes)
    : bestSaving(fit, IDLE, votes) + bestSaving(fit, CANCELLED, votes);
  return saving > fit.prices[EDGE];
}

/** The fewest votes with which an edge of this sign could pay. */
function votesNeeded(fit: NodeFit, negative: bool): i32 {
  if (!couldPay(fit, negative, fit.column.misses)) return NEVER;
  let votes = 1;
  while (!couldPay(fit, negative, votes)) votes++;
  return votes;
}

function savingOf(fit: NodeFit, edge: i32): f64 {
  const maxBroken = BROKEN_PER_MENDED * fit.ballot.votesFor(edge);
  if (!tryEdge(fit.column, edge, 1, maxBroken, fit.column.samples)) return 0;
  return worthOf(fit, edge, 1) - fit.prices[EDGE];
}

function rankPaying(fit: NodeFit, candidates: i32): i32 {
  let count = 0;
  for (let i = 0; i < candidates; i++) {
    const edge = <i32>fit.ballot.candidates[i];
    let saving = savingOf(fit, edge);
    if (saving <= 0) continue;
    saving += favourOf(fit, edge);
    let place = count++;
    for (; place > 0 && fit.savings[place - 1] < saving; place--) {
      fit.savings[place] = fit.savings[place - 1];
      fit.paying[place] = fit.paying[place - 1];
    }
    fit.savings[place] = saving;
    fit.paying[place] = edge;
  }
  return count;
}

function hasEdge(column: Column, edge: i32): bool {
  for (let k = 0; k < column.edgeCount; k++) if (column.edges[k] === edge) return true;
  return false;
}

function addEdges(fit: NodeFit, negative: bool): bool {
  const column = fit.column;
  if (column.misses === 0) return false;
  keepMisses(column);
  const forNegative = negative ? votesNeeded(fit, true) : NEVER;
  const count = rankPaying(fit, listCandidates(fit.ballot, column, votesNeeded(fit, false), forNegative));
  for (let i = 0; i < count; i++) {
    const edge = fit.paying[i];
    if (hasEdge(column, edge ^ 1) || savingOf(fit, edge) <= KEPT_SAVING * fit.savings[i]) continue;
    applyEdge(column, edge, 1);
    price(fit);
  }
  return count > 0;
}

function isSolid(fit: NodeFit, edge: i32, worth: f64): bool {
  return worth >= SOLID_COSTS * fit.prices[EDGE] && mendedBy(fit.column, edge, -1) >= SOLID_MENDED;
}

function removeEdges(fit: NodeFit): bool {
  const column = fit.column;
  const before = column.edgeCount;
  fit.thinCount = 0;
  for (let k = before - 1; k >= 0; k--) {
    const edge = column.edges[k];
    if ((edge & 1) === 0 && column.usesOf(edge) > 2 * FIRST_USES) {
      tryEdge(column, edge, -1, column.samples, FIRST_USES);
      if (isSolid(fit, edge, worthOf(fit, edge, -1))) continue;
    }
    tryEdge(column, edge, -1, column.samples, column.samples);
    const worth = worthOf(fit, edge, -1);
    if (worth <= fit.prices[EDGE]) {
      applyEdge(column, edge, -1);
      price(fit);
    } else if (!isSolid(fit, edge, worth)) fit.thin[fit.thinCount++] = edge;
  }
  return column.edgeCount < before;
}

/** Adds the edges that pay, negative ones too if those are allowed, and removes those that don't, until none is left to change. */
export function improveNode(fit: NodeFit, negative: bool): void {
  const column = fit.column;
  for (let k = column.edgeCount - 1; k >= 0; k--) {
    if (fit.ballot.retired[column.edges[k] >> 1]) forceEdge(column, column.edges[k], -1);
  }
  price(fit);
  let passes = 0;
  do {
    while (passes++ < MAX_PASSES && addEdges(fit, negative)) {}
  } while (removeEdges(fit) && passes < MAX_PASSES);
}

/** The cost of the node's edges and misses. Each step of its threshold costs as much as an edge. */
export function nodeCost(fit: NodeFit): f64 {
  const column = fit.column;
  price(fit);
  let cost = <f64>(column.edgeCount + column.threshold) * fit.prices[EDGE];
  for (let k = 0; k < column.edgeCount; k++) cost -= favourOf(fit, column.edges[k]);
  return cost + fit.costs[IDLE] + fit.costs[CANCELLED] + fit.costs[DRIVEN];
}
