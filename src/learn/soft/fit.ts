/* The learner of logistic layers. docs/logistic-layers.md describes the method. */

import type { FitLayer, FitSettings } from "../../fit/fitted.js";
import { countItems, countRows, emptyRows, type Lists, sliceLists } from "../../matrix/lists.js";
import type { Level } from "../../net/logistic/levels.js";
import { Random } from "../../random.js";
import { Average } from "./average.js";
import { replenish } from "./grow.js";
import { Intake, type WINDOW } from "./intake.js";
import { mean } from "./judge.js";
import { type EarlierLevels, startFrom } from "./origin.js";
import { Search, type Trial } from "./search.js";
import { SEARCH, TRAINING } from "./settings.js";
import { type Split, splitRows } from "./split.js";
import { type State, shareLists } from "./state.js";
import { type Findings, summarize } from "./summary.js";
import { Trainer } from "./trainer.js";

export interface SoftLimits {
  /** The most units in layer 0, and the most layers. */
  readonly units: number;
  readonly depth: number;
  readonly window?: typeof WINDOW;
  readonly earlier?: EarlierLevels;
}

interface Choice {
  readonly state: State;
  /** The units that layer 0 may grow to. Rows that the search did not see may show rarer ones. */
  readonly room: number;
}

async function afresh(
  search: Search,
  { units, depth }: SoftLimits,
): Promise<{ best: Trial; onlyLength: boolean }> {
  const widest = await search.widen(units);
  if (widest === search.independent) return { best: widest, onlyLength: false };
  if (await search.carriesOnlyLength(widest))
    return { best: await search.widen(Math.min(SEARCH.lengthUnits, units)), onlyLength: true };
  const tuned = await search.tunePenalty(await search.fold(widest));
  return {
    best: await search.challenge(await search.deepen(tuned, depth), { units, depth }),
    onlyLength: false,
  };
}

/** Chooses the net's shape on the rows before the split. The rest are held out. */
async function choose(
  settings: FitSettings,
  intake: Intake,
  { rows, split }: Split,
  limits: SoftLimits,
): Promise<Findings & Choice> {
  const samples = countRows(rows) - split;
  const searched = Math.min(
    split,
    SEARCH.searched.rows,
    Math.ceil((SEARCH.searched.ones * countRows(rows)) / countItems(rows)),
  );
  const trainer = new Trainer(settings, await intake.table(sliceLists(rows, 0, searched)));
  const unseen = shareLists(settings.job, "held out", sliceLists(rows, split, split + samples));
  const search = await Search.start(settings, trainer, unseen, intake.columns.nodeOf.length);
  const { independent } = search;
  const start =
    limits.earlier && startFrom(limits.earlier, intake.columns, independent.levels[0], countRows(rows));
  const { best, onlyLength } = start
    ? { best: await search.resume(start, limits.units, limits.earlier?.penalty), onlyLength: false }
    : await afresh(search, limits);
  const heldOut = {
    samples,
    logLikelihood: mean(best.scores),
    independent: mean(independent.scores),
    penalty: best.state.penalty,
  };
  const grew = best.levels[0].units > (start?.levels[0].units ?? 0) && !onlyLength;
  const room = searched < split && grew ? limits.units : best.levels[0].units;
  return { state: best.state, room, onlyLength, heldOut: samples > 0 ? heldOut : undefined };
}

/** Trains on every row of every window, and returns the mean of the last passes, with the last window's codes. */
async function finish(
  settings: FitSettings,
  intake: Intake,
  rows: Lists,
  chosen: Choice,
): Promise<{ levels: Level[]; rows: Lists; codes: readonly Lists[] }> {
  const total = chosen.state.origins ? TRAINING.averaged.resumed : TRAINING.averaged.passes;
  const passes = Math.max(TRAINING.averaged.perWindow, Math.ceil(total / intake.windows.length));
  const average = new Average();
  let at = { windows: 0, state: chosen.state, rows };
  const stage = settings.checkpoint.stages({
    save: () => ({ at, tally: average.tally }),
    restore: async (saved) => {
      at = saved.at;
      average.tally = saved.tally;
    },
  });
  while (at.windows < intake.windows.length) {
    await stage(async () => {
      const { windows } = at;
      const next = windows === 0 ? rows : await settings.stopwatch.time("read", () => intake.window(windows));
      const trainer = new Trainer(settings, await intake.table(next));
      const start =
        windows === 0
          ? await fillUp(trainer, chosen, settings.seed)
          : await trainer.admit({ ...at.state, codes: at.state.codes.map(() => emptyRows(0)) });
      at = {
        windows: windows + 1,
        state: await trainer.train(start, passes, average),
        rows: trainer.table.rows,
      };
    });
  }
  return { levels: average.levels, rows: at.rows, codes: at.state.codes };
}

/** Takes in the rows that the search did not see, and adds the units that there is room for. */
async function fillUp(trainer: Trainer, { state: chosen, room }: Choice, seed: number): Promise<State> {
  const state = await trainer.admit(chosen);
  const fuller =
    state.levels[0].units < room ? replenish(trainer.table, state, new Random(seed, "finish")) : state;
  return fuller === state && state.origins ? state : trainer.settle(fuller, room);
}

/** Fits a logistic layer together with those above it, which are its prior. */
export function softly(limits: SoftLimits): FitLayer {
  return async (samples, settings) => {
    const { job, seed, stopwatch } = settings;
    const [intake, rows] = await stopwatch.time("read", () => Intake.open(job, samples, seed, limits.window));
    const split = splitRows(rows, new Random(seed, "split"));
    const chosen = await choose(settings, intake, split, limits);
    const fit = await finish(settings, intake, split.rows, chosen);
    return stopwatch.time("report", () =>
      summarize(job, samples, intake.columns, fit, chosen, limits.earlier?.rates),
    );
  };
}
