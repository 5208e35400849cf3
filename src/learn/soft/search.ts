/* Chooses the units, the penalty and the depth. Each change is trained briefly, and then held-out rows decide. */

import type { FitSettings } from "../../fit/fitted.js";
import { countRows, emptyRows, type Lists, rowLength } from "../../matrix/lists.js";
import { independentLevel, type Level } from "../../net/logistic/levels.js";
import { Random } from "../../random.js";
import { Average } from "./average.js";
import { grow, replenish } from "./grow.js";
import { beats, judge, mean } from "./judge.js";
import { GROWTH, SEARCH } from "./settings.js";
import { shuffleOnes } from "./shuffle.js";
import { ratesIn, type State, shareLists } from "./state.js";
import { tidy } from "./tidy.js";
import type { Trainer } from "./trainer.js";
import { treeOver } from "./tree.js";

export interface Trial {
  readonly state: State;
  /** The mean of its last passes, and under that the log-likelihood of each held-out row. */
  readonly levels: readonly Level[];
  readonly scores: Float64Array;
}

function countVisits({ levels: [level], codes: [codes] }: State): number {
  return codes.indices.reduce((visits, unit) => visits + rowLength(level, unit), 0);
}

export class Search {
  readonly #random: Random;

  /**
   * @param heldOut rows in shared memory that are not in the trainer's table
   * @param independent the net with no units
   */
  private constructor(
    private readonly settings: FitSettings,
    private readonly trainer: Trainer,
    private readonly heldOut: Lists,
    readonly independent: Trial,
  ) {
    this.#random = new Random(settings.seed, "search");
  }

  static async start(
    settings: FitSettings,
    trainer: Trainer,
    heldOut: Lists,
    nodes: number,
  ): Promise<Search> {
    const levels = [independentLevel(ratesIn(trainer.table.rows, nodes))];
    const state = { levels, codes: [], penalty: SEARCH.penalties.first, passes: 0 };
    const scores = await judge(settings, levels, heldOut, 0);
    return new Search(settings, trainer, heldOut, { state, levels, scores });
  }

  /**
   * Finds layer 0's units, up to `most`. A layer with too few fuses them, and does not come apart when more are
   * added. So each try starts afresh with more, until many are left over. Then the few that are missing are added.
   */
  async widen(most: number): Promise<Trial> {
    let best = this.independent;
    for (let count = GROWTH.fewUnits; ; count *= SEARCH.widths.factor) {
      const trial = await this.#try(this.#grown(this.independent.state, 0, count), SEARCH.steps.flat, most);
      if (!beats(trial.scores, best.scores)) break;
      best = trial;
      if (count >= most || trial.levels[0].units < SEARCH.widths.crowded * count) break;
    }
    const [{ units }] = best.levels;
    if (units === 0) return this.independent;
    const fuller = units < most ? replenish(this.trainer.table, best.state, this.#random) : best.state;
    const more = await this.#try(fuller, SEARCH.steps.flat, most);
    return beats(more.scores, best.scores) ? more : best;
  }

  /** Takes up an earlier net, and adds units to layer 0, up to `most`, if they clearly help. */
  async resume(
    start: Pick<State, "levels" | "origins">,
    most: number,
    penalty: number = SEARCH.penalties.first,
  ): Promise<Trial> {
    const codes = start.levels.slice(1).map(() => emptyRows(0));
    const admitted = await this.trainer.admit({ ...this.independent.state, ...start, codes, penalty });
    const best = await this.#try(admitted);
    const [{ units }] = best.levels;
    if (units >= most) return best;
    const more = await this.#try(
      this.#grown(best.state, 0, GROWTH.fewUnits),
      SEARCH.steps.flat,
      most,
      SEARCH.alikeCosine,
    );
    return more.levels[0].units > units && beats(more.scores, best.scores, 2) ? more : best;
  }

  /** Folds units that are much alike into one, unless that clearly does harm: two alike may stand for more and less. */
  async fold(best: Trial): Promise<Trial> {
    const folded = tidy(this.trainer.table, best.state, { cosine: SEARCH.alikeCosine });
    if (folded === best.state) return best;
    const trial = await this.#try(folded);
    return beats(best.scores, trial.scores, 2) ? best : trial;
  }

  /** Raises the penalty while that does no harm, or lowers it while that clearly helps. */
  async tunePenalty(start: Trial): Promise<Trial> {
    const margin = SEARCH.denser.gain * this.#gainOf(start.scores);
    const step = async ({ state }: Trial, up: boolean): Promise<Trial | undefined> => {
      if (!up && countVisits(state) > SEARCH.denser.visits) return undefined;
      return this.#try({ ...state, penalty: state.penalty * SEARCH.penalties.factor ** (up ? 1 : -1) });
    };
    // Either trial gains from its further passes, so the two are first set against each other.
    const [higher, lower] = [await step(start, true), await step(start, false)];
    const up = lower === undefined || (higher !== undefined && mean(higher.scores) >= mean(lower.scores));
    let best = start;
    let next = up ? higher : lower;
    for (
      let steps = 1;
      next !== undefined && mean(next.scores) >= mean(best.scores) + (up ? 0 : margin);
      steps++
    ) {
      best = next;
      next = steps < SEARCH.penalties.steps ? await step(best, up) : undefined;
    }
    return best;
  }

  /** Adds layers, up to `most` in all, while that helps. */
  async deepen(start: Trial, most: number): Promise<Trial> {
    let best = {
      ...start,
      scores: await judge(this.settings, start.levels, this.heldOut, SEARCH.steps.deep),
    };
    for (let depth = 1; depth < most && best.state.codes.length === depth; depth++) {
      const count = Math.floor(best.levels[depth].nodes / SEARCH.narrowing);
      if (count < SEARCH.narrowing) break;
      const trial = await this.#try(this.#grown(best.state, depth, count), SEARCH.steps.deep);
      if (beats(trial.scores, best.scores)) best = trial;
    }
    return best;
  }

  /** Sets a stack that started as a tree against `best`. The wider of the two has to be clearly better. */
  async challenge(best: Trial, { units, depth }: { units: number; depth: number }): Promise<Trial> {
    const [{ nodes }] = best.levels;
    if (nodes > GROWTH.mostTreeNodes) return best;
    const tree = treeOver(this.trainer.table.rows, nodes, depth);
    if (tree.codes.length === 0 || tree.levels[0].units > units) return best;
    const trial = await this.#try({ ...this.independent.state, ...tree }, SEARCH.steps.deep);
    const [narrower, wider] = trial.levels[0].units < best.levels[0].units ? [trial, best] : [best, trial];
    return beats(wider.scores, narrower.scores) ? wider : narrower;
  }

  /** Whether the net knows nothing of the rows but how many ones they have, so that it likes them as well shuffled. */
  async carriesOnlyLength({ levels, scores }: Trial): Promise<boolean> {
    const rows = shareLists(
      this.settings.job,
      "shuffled",
      shuffleOnes(this.heldOut, levels[0].nodes, this.#random),
    );
    return (
      this.#gainOf(await judge(this.settings, levels, rows, SEARCH.steps.flat)) >
      SEARCH.lengthShare * this.#gainOf(scores)
    );
  }

  #gainOf(scores: Float64Array): number {
    return mean(scores) - mean(this.independent.scores);
  }

  #grown(state: State, level: number, count: number): State {
    return grow(this.trainer.table, state, level, count, this.#random);
  }

  #try(changed: State, steps: number = SEARCH.steps.flat, most?: number, cosine?: number): Promise<Trial> {
    return this.settings.checkpoint.once(async () => {
      const average = new Average();
      const state = await this.trainer.train(
        await this.trainer.settle(changed, most, cosine),
        SEARCH.averaged,
        average,
      );
      const { levels } = average;
      const scores = await judge(this.settings, levels, this.heldOut, steps);
      const units = levels.slice(0, -1).map((level) => level.units);
      const samples = countRows(this.trainer.table.rows);
      this.settings.onTurn?.({ step: "trial", samples, cost: -mean(scores), units });
      return { state, levels, scores };
    });
  }
}
