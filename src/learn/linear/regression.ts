import type { Context } from "../../engine/task.js";
import { type Lists, rowLength } from "../../matrix/lists.js";
import { COLLINEAR, ROUNDING_VARIANCE } from "./model.js";

/** A unit's uses may scatter this many times as much as all rows do by chance. */
const CHANCE_SCATTER = 2;
/** An edge needs this many deviations of the rest, as it would have if it showed in 80% of the uses. */
const STEADY = 2;

/** One node's parents and their weights. */
export interface Parents {
  readonly units: readonly number[];
  readonly weights: readonly number[];
}

/** A node's present residual, centred: its sum of squares, and its sum and variance over a unit's uses. */
export interface Evidence {
  readonly squares: number;
  sumOver(unit: number): number;
  varianceOver(unit: number): number;
}

/**
 * Chooses a node's parents by stepwise least squares, with an intercept. A true edge shows in all of its unit's
 * uses, so it is judged against their own scatter where that is the larger. Otherwise one stray sample would
 * make an edge, and a missing unit would be shared out among those that it fires with.
 */
export class Regression {
  readonly #bitsets: Uint8Array;
  readonly #bytes: number;

  /**
   * @param uses per unit, the rows in which it fires
   * @param floors per unit, the square that a weight must pass
   */
  constructor(
    private readonly context: Context,
    private readonly uses: Lists,
    private readonly rows: number,
    private readonly floors: Float64Array,
  ) {
    const { indptr, indices } = uses;
    const bytes = 32 * Math.ceil(rows / 256);
    const bitsets = context.arena.zeros(Uint8Array, (indptr.length - 1) * bytes);
    for (let unit = 0; unit + 1 < indptr.length; unit++) {
      for (let i = indptr[unit]; i < indptr[unit + 1]; i++)
        bitsets[unit * bytes + (indices[i] >> 3)] |= 1 << (indices[i] & 7);
    }
    this.#bitsets = bitsets;
    this.#bytes = bytes;
  }

  /** Starts from `parents`, drops edges under `cut` standard errors, and adds the best `candidates` above it. */
  solve(parents: Parents, candidates: readonly number[], evidence: Evidence, cut: number): Parents {
    const { arena, kernels } = this.context;
    const units = [...parents.units, ...candidates];
    const size = units.length;
    const stride = 2 * Math.ceil((size + 1) / 2);
    return arena.scoped(() => {
      const matrix = this.#crossProducts(units, stride, parents.weights, evidence);
      const spreads = units.map((_, i) => matrix[i * stride + i]);
      const scatters = units.map((unit) => evidence.varianceOver(unit));
      const allowedScatter = (CHANCE_SCATTER * evidence.squares) / this.rows;
      const chosen = units.map(() => false);
      let count = 0;
      const canEnter = (i: number): boolean =>
        matrix[i * stride + i] > COLLINEAR * spreads[i] && 2 * count < this.rows;
      const toggle = (i: number): void => {
        kernels.sweepPivot(matrix, size + 1, stride, i);
        chosen[i] = !chosen[i];
        count += chosen[i] ? 1 : -1;
      };
      for (let i = 0; i < parents.units.length; i++) if (canEnter(i)) toggle(i);

      for (let step = 0; step < 2 * size; step++) {
        const variance = Math.max(matrix[size * stride + size] / (this.rows - count - 1), ROUNDING_VARIANCE);
        let weakest = -1;
        let strongest = -1;
        let least = cut ** 2;
        let most = cut ** 2;
        for (let i = 0; i < size; i++) {
          // In or out, these are the edge's weight and its square in standard errors.
          const cross = matrix[i * stride + size];
          const weight = chosen[i] ? cross : cross / matrix[i * stride + i];
          const steady =
            weight ** 2 > Math.max(STEADY ** 2 * (scatters[i] - allowedScatter), this.floors[units[i]]);
          const strength = steady ? cross ** 2 / matrix[i * stride + i] / Math.max(variance, scatters[i]) : 0;
          if (chosen[i] && strength < least) {
            weakest = i;
            least = strength;
          } else if (!chosen[i] && strength > most && canEnter(i)) {
            strongest = i;
            most = strength;
          }
        }
        // Adding comes first: an edge that looks weak may only be drowned by those that are missing.
        if (strongest < 0 && weakest < 0) break;
        toggle(strongest >= 0 ? strongest : weakest);
      }
      const kept = units.map((_, i) => i).filter((i) => chosen[i]);
      return {
        units: kept.map((i) => units[i]),
        weights: kept.map((i) => Math.fround(matrix[i * stride + size])),
      };
    });
  }

  /**
   * The centred cross products of the units' firing, with the node's values as a last row and column. Those are
   * rebuilt from the residual in float64, so that each refit corrects the rounding of the one before.
   */
  #crossProducts(
    units: readonly number[],
    stride: number,
    weights: readonly number[],
    evidence: Evidence,
  ): Float64Array {
    const { arena, kernels } = this.context;
    const size = units.length;
    const matrix = arena.zeros(Float64Array, (size + 1) * stride);
    const list = arena.uninitialized(Int32Array, size);
    list.set(units);
    kernels.countCoUses(this.#bitsets, this.#bytes, list, size, matrix, stride);
    const rates = units.map((unit) => rowLength(this.uses, unit) / this.rows);
    let { squares } = evidence;
    for (let i = 0; i < size; i++) {
      const row = i * stride;
      const uses = rowLength(this.uses, units[i]);
      for (let j = 0; j < size; j++) matrix[row + j] -= uses * rates[j];
      const withResidual = evidence.sumOver(units[i]);
      let withValues = withResidual;
      for (let j = 0; j < weights.length; j++) withValues += matrix[row + j] * weights[j];
      matrix[row + size] = withValues;
      matrix[size * stride + i] = withValues;
      if (i < weights.length) squares += weights[i] * (withResidual + withValues);
    }
    matrix[size * stride + size] = squares;
    return matrix;
  }
}
