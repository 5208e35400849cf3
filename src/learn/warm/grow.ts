/* The warm learner's driver. docs/threshold-layers.md describes the method. */

import type { FitSettings } from "../../fit/fitted.js";
import type { Planes } from "../../net/gibbs/planes.js";
import { draw } from "./draw.js";
import { bareModel, costOf, isHard, type Model } from "./model.js";
import { GROWTH, refit } from "./refit.js";
import { findSeeds } from "./seeds.js";
import { addUnits, tidyUnits } from "./units.js";

const MAX_TURNS = 16;
/** A seed takes about this many passes to find the rest of its unit. */
const PASSES = 8;
/** The temperatures of the sweeps in one pass, and of those that give the last codes. */
const HEATS = { pass: [1, 1], last: [0.5, 0, 0] };
/** A turn is worth another if the units or the slope still grow, or it lowers the cost by such a share. A hard model's last flaws are cheaper to mend cold. */
const PROGRESS = { soft: 0.005, hard: 0.06 };

/** Seeds new units in what the model leaves unexplained, and lets all the units grow and compete. */
async function turn(start: Model, settings: FitSettings, mayRaise: boolean): Promise<Model> {
  const { job, seed, weights, stopwatch } = settings;
  let model = addUnits(start, await stopwatch.time("discover", () => findSeeds(job, start, seed)));
  for (let pass = 1; pass <= PASSES; pass++) {
    const rule = { negative: weights !== "ones", raising: mayRaise && pass % 3 === 0 };
    model = await stopwatch.time("encode", () => draw(job, model, HEATS.pass, seed));
    model = await stopwatch.time("refit", () => refit(job, model, rule));
    if (pass % 2 === 0) model = await stopwatch.time("tidy", async () => tidyUnits(model, pass === PASSES));
  }
  return model;
}

export async function grow(bits: Planes, settings: FitSettings, mayRaise: boolean): Promise<Model> {
  let model = bareModel(bits);
  for (let turns = 0, cost = costOf(model); turns < MAX_TURNS; turns++) {
    const previous = { cost, units: model.codes.columns, slope: model.slope };
    model = await turn(model, settings, mayRaise);
    cost = costOf(model);
    if (model.codes.columns === 0) break;
    if (model.codes.columns > GROWTH * previous.units || model.slope > GROWTH * previous.slope) continue;
    if (cost > (1 - PROGRESS[isHard(model) ? "hard" : "soft"]) * previous.cost) break;
  }
  return draw(settings.job, model, HEATS.last, settings.seed);
}
