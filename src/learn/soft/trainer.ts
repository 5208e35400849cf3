import type { FitSettings } from "../../fit/fitted.js";
import { concatLists, countRows, emptyRows } from "../../matrix/lists.js";
import type { Average } from "./average.js";
import { draw } from "./draw.js";
import { refit } from "./refit.js";
import { TRAINING } from "./settings.js";
import type { State, Table } from "./state.js";
import { tidy } from "./tidy.js";

/** Stochastic EM on one table: draw each sample's code, refit the edges to the codes, and again. */
export class Trainer {
  constructor(
    private readonly settings: FitSettings,
    readonly table: Table,
  ) {}

  /** Runs some passes, and adds each one's levels to `average`. */
  async train(start: State, passes: number, average?: Average): Promise<State> {
    const { job, seed, stopwatch } = this.settings;
    let state = start;
    for (let pass = 1; pass <= passes; pass++) {
      state = await stopwatch.time("draw", () => draw(job, this.table, state, seed));
      state = await stopwatch.time("refit", () => refit(job, this.table, state));
      average?.add(state.levels);
      job.report("train", pass, passes);
    }
    return state;
  }

  /** Gives a change time to find its place, and then drops the units that have found none, or are past `most`. */
  async settle(start: State, most?: number, cosine?: number): Promise<State> {
    const state = await this.train(start, TRAINING.settlingPasses);
    return this.settings.stopwatch.time("tidy", async () => tidy(this.table, state, { most, cosine }));
  }

  /** Starts chains for the table's last samples, which have no codes in `state`. */
  admit(state: State): Promise<State> {
    const { job, seed, stopwatch } = this.settings;
    const codes = state.codes.map((own) =>
      concatLists([own, emptyRows(countRows(this.table.rows) - countRows(own))]),
    );
    return stopwatch.time("draw", () =>
      draw(job, this.table, { ...state, codes }, seed, TRAINING.warmUpSweeps),
    );
  }
}
