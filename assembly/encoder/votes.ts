// The misses vote for the units that could mend them.

import { Ints, Shorts } from "../arrays";
import { DRIVEN, Encoder } from "./state";

/** The vote threshold is set so that about this many units pass it by chance. */
const CHANCE_CANDIDATES: f32 = 40;
/** Scanning every unit's votes eight at a time beats a second walk, up to this many units per vote cast. */
const SCAN_UNITS_PER_VOTE = 24;
/** The room in `Encoder.ballots`, and the parents that `vote` copies there at once. */
const BALLOTS = 1024;
const COPIED = 24;

/** The row of parents that could mend a miss: negative ones for a driven zero, positive ones otherwise. */
export function menders(miss: i32): i32 {
  return ((miss >> 2) << 1) | i32((miss & 3) === DRIVEN);
}

function countBallots(ballots: Ints, count: i32, votes: Shorts): void {
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const at = ballots.at(i);
    votes[load<i32>(at)] += 1;
    votes[load<i32>(at, 4)] += 1;
    votes[load<i32>(at, 8)] += 1;
    votes[load<i32>(at, 12)] += 1;
  }
  for (; i < count; i++) votes[ballots[i]] += 1;
}

/**
 * Each miss votes for the units that could mend it. Returns the number of votes. A loop over each short row
 * would end in a mispredicted branch, so rows are first copied end to end, a fixed number of vectors at a time.
 */
export function vote(encoder: Encoder): i32 {
  const starts = encoder.parentStarts;
  const parents = encoder.parents;
  const ballots = encoder.ballots;
  const misses = encoder.misses;
  let cast = 0;
  let waiting = 0;
  for (let i = 0, count = encoder.missCount; i < count; i++) {
    const row = menders(misses[i]);
    const end = starts[row + 1];
    let j = starts[row];
    cast += end - j;
    do {
      const source = parents.at(j);
      const target = ballots.at(waiting);
      v128.store(target, v128.load(source));
      v128.store(target, v128.load(source, 16), 16);
      v128.store(target, v128.load(source, 32), 32);
      v128.store(target, v128.load(source, 48), 48);
      v128.store(target, v128.load(source, 64), 64);
      v128.store(target, v128.load(source, 80), 80);
      waiting += min(end - j, COPIED);
      j += COPIED;
      if (waiting > BALLOTS - COPIED) {
        countBallots(ballots, waiting, encoder.votes);
        waiting = 0;
      }
    } while (j < end);
  }
  countBallots(ballots, waiting, encoder.votes);
  return cast;
}

/** The fewest votes that few units would get by chance, from the Poisson tail. */
export function votesNeeded(cast: i32, units: i32): i32 {
  const mean = <f32>cast / <f32>units;
  let needed = 1;
  for (
    let byChance = <f32>cast;
    byChance > CHANCE_CANDIDATES && needed < 64;
    byChance *= mean / <f32>needed
  ) {
    needed++;
  }
  return needed;
}

/** Ranks a unit by twice its votes less its other positive children, which is close to what it would save. */
function nominate(encoder: Encoder, unit: i32, votes: i32, count: i32): i32 {
  encoder.candidates[count] = ((<i64>(encoder.sizes[unit] - 3 * votes)) << 32) | <i64>unit;
  return count + 1 - encoder.isActive[unit];
}

/** Lists the units with `needed` votes or their own quorum, clears the votes, and returns how many. */
export function countVotes(encoder: Encoder, cast: i32, needed: i32): i32 {
  const units = encoder.units;
  const votes = encoder.votes;
  const quorums = encoder.quorums;
  let count = 0;
  if (units / SCAN_UNITS_PER_VOTE <= cast) {
    const allNeeded = i16x8.splat(<i16>needed);
    for (let first = 0; first < units; first += 8) {
      const bar = i16x8.min_u(v128.load(quorums.at(first)), allNeeded);
      let passed = i16x8.bitmask(i16x8.ge_u(v128.load(votes.at(first)), bar));
      for (; passed !== 0; passed &= passed - 1) {
        const unit = first + ctz(passed);
        count = nominate(encoder, unit, votes[unit], count);
      }
      v128.store(votes.at(first), i16x8.splat(0));
    }
    return count;
  }
  const parents = encoder.parents;
  for (let i = 0; i < encoder.missCount; i++) {
    const row = menders(encoder.misses[i]);
    for (let j = encoder.parentStarts[row], end = encoder.parentStarts[row + 1]; j < end; j++) {
      const unit = parents[j];
      const got = votes[unit];
      if (got >= min(quorums[unit], needed)) count = nominate(encoder, unit, got, count);
      votes[unit] = 0;
    }
  }
  return count;
}
