/*
 * A node that needs two active parents gains nothing from the first, so single switches get stuck. This search
 * walks on by Metropolis steps, under a softer cost that grows with how far each missed node is from its
 * threshold, and ends at the code that was cheapest by the true cost.
 */
import { Ints } from "../arrays";
import { Encoder, listMisses, Node, ON } from "./state";
import { countVotes, vote } from "./votes";

/** Costs are whole numbers of 256 per nat. */
const PER_BIT: f32 = <f32>(256 * Math.LN2);
/**
 * The soft cost of a miss, per parent that it lacks: 3 nats. That is a little under a usual unit's price, so
 * that one miss alone does not hold a unit, and two do.
 */
const SOFT_MISS = 3 * 256;
/** Every search draws the same numbers, so a code depends on its sample alone. */
const SEED: u32 = 0x9e3779b9;

/** How many parents of the largest weight a node with this sum is from showing its bit. */
function shortfall(sum: i32, state: i32, perStep: f32): f32 {
  const distance = state & ON ? -sum : sum - 1;
  return select<f32>(1 + <f32>distance * perStep, 0, distance >= 0);
}

/** What switching `unit` on (direction 1) or off (−1) saves of the soft cost. */
function softSaving(encoder: Encoder, unit: i32, direction: i32): f32 {
  const nodes = encoder.nodes;
  const edges = encoder.edges;
  const weights = encoder.weights;
  const perStep = <f32>1 / <f32>encoder.step;
  let saved = <f32>(-direction * encoder.prices[unit]);
  for (let i = encoder.edgeStarts[unit], end = encoder.edgeStarts[unit + 1]; i < end; i++) {
    const edge = edges[i];
    const node = Node.in(nodes, edge >> 1);
    const sum = node.sum;
    const state = node.state;
    const newSum = sum + direction * (weights ? changetype<Ints>(weights)[i] : -(edge & 1) | 1);
    // A node that often errs counts for no more than its miss does.
    const price = min(SOFT_MISS, node.cost(1 - (state & ON), state, encoder.caps));
    saved += <f32>price * (shortfall(sum, state, perStep) - shortfall(newSum, state, perStep));
  }
  return saved;
}

function xorshift(bits: u32): u32 {
  const first = bits ^ (bits << 13);
  const second = first ^ (first >> 17);
  return second ^ (second << 5);
}

/** An exponential draw with a mean of one nat. A float's bits are close to its logarithm, and alike everywhere. */
function allowance(bits: u32): f32 {
  return (
    (PER_BIT * <f32>(reinterpret<i32>(<f32>u32.MAX_VALUE) - reinterpret<i32>(<f32>bits))) / <f32>(1 << 23)
  );
}

/** Replaces the code with the first `length` units of `best`. */
function restore(encoder: Encoder, length: i32): void {
  for (let i = 0; i < encoder.codeLength; i++) encoder.toggle(encoder.code[i], -1, false);
  for (let i = 0; i < length; i++) {
    encoder.code[i] = encoder.best[i];
    encoder.toggle(encoder.best[i], 1, false);
  }
  encoder.codeLength = length;
  listMisses(encoder);
}

/** Each sweep offers a switch to every unit that could mend a miss, and then to every active one. */
export function search(encoder: Encoder, patience: i32): void {
  const code = encoder.code;
  let bits = SEED;
  let bestLength = encoder.codeLength;
  memory.copy(encoder.best.at(0), code.at(0), bestLength << 2);
  /** How much cheaper the code is than the best before it. */
  let lead: i64 = 0;
  for (let idle = 0; idle < patience; idle++) {
    for (let i = 0, count = countVotes(encoder, vote(encoder), 1); i < count; i++) {
      const unit = <i32>encoder.candidates[i];
      bits = xorshift(bits);
      if (softSaving(encoder, unit, 1) + allowance(bits) <= 0) continue;
      lead += encoder.toggle(unit, 1, true);
      code[encoder.codeLength++] = unit;
    }
    let kept = 0;
    for (let i = 0; i < encoder.codeLength; i++) {
      const unit = code[i];
      bits = xorshift(bits);
      if (softSaving(encoder, unit, -1) + allowance(bits) > 0) lead += encoder.toggle(unit, -1, true);
      else code[kept++] = unit;
    }
    encoder.codeLength = kept;
    listMisses(encoder);
    if (lead <= 0) continue;
    if (encoder.missCount === 0) return;
    memory.copy(encoder.best.at(0), code.at(0), kept << 2);
    bestLength = kept;
    lead = 0;
    idle = -1;
  }
  restore(encoder, bestLength);
}
