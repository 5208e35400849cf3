/*
 * An anchor's search needs a unit's samples to stand out. In a dense layer none do, and where units fire in groups it
 * finds the groups. The first few waves show either, and the warm learner then finds the units in their place.
 */

import { WIDTH } from "../../engine/kernels/warm.js";
import type { FitSettings } from "../../fit/fitted.js";
import { leftoversOf } from "../../fit/leftovers.js";
import { listsFrom } from "../../matrix/lists.js";
import { nodeOf } from "../../net/encode/cells.js";
import { planesOf, rowsOf } from "../../net/gibbs/planes.js";
import { grow } from "../warm/grow.js";
import { isHard, type Model } from "../warm/model.js";
import { type Attempt, begin } from "./attempt.js";
import { payoffOf } from "./cost.js";
import type { Description } from "./description.js";
import type { Sweep } from "./discover.js";
import { encode } from "./encode.js";
import { areFewRaised } from "./raise.js";
import { refit, reopenNodes } from "./refit.js";
import { mayRaise, wave } from "./rounds.js";
import { layerOf } from "./summary.js";
import { doubtTask, FLAW } from "./verdict.js";
import { vetoIfReal } from "./veto.js";

/** The warm learner scores every pair of nodes, and every unit against every node. */
const MAX_NODES = 4096;
/** The samples that it gets. A narrow layer gets more, as long as they have no more than this many cells. */
const WARM = { samples: 2 ** 13, most: 2 ** 14, cells: 2 ** 23 };

/** So few units may overlap, or fit well, whatever the data. */
const FEW_UNITS = 16;

async function pays({ job, view }: Description): Promise<boolean> {
  return (await payoffOf(job, view)).yield >= 1;
}

/** Runs the sweep until it ends or goes astray, and says whether it did. */
async function goesAstray(
  { description, samples }: Attempt,
  sweep: Sweep,
  settings: FitSettings,
): Promise<boolean> {
  const { job } = description;
  await wave(description, sweep, settings);
  do {
    if (!sweep.done) await wave(description, sweep, settings);
    const { view } = description;
    if (!(await pays(description)))
      return (await leftoversOf(job, layerOf(description), samples)).dependence > 0;
    if ((await job.run(doubtTask, view)).overlapping > FLAW.recovered + FEW_UNITS / view.units) return true;
  } while (!sweep.done);
  return false;
}

/** Gives a description with no units the model's units, codes and edges. */
async function adopt(
  description: Description,
  { codes, parents, biases, slope }: Model,
  settings: FitSettings,
): Promise<void> {
  const { samples } = description;
  await description.addUnits(listsFrom(Array.from({ length: codes.columns }, () => [])));
  const rows = description.codes.draft("rows");
  for (let block = 0; block < codes.blocks; block++)
    rows.append(rowsOf(codes, block), 0, Math.min(WIDTH, samples - WIDTH * block));
  await description.codes.commit("rows", codes.columns);
  const thresholds = Int32Array.from(biases, (bias) => Math.max(0, Math.floor(-bias / slope)));
  if (areFewRaised(thresholds)) thresholds.fill(0);
  reopenNodes(description);
  await refit(description, { start: { parents, thresholds } });
  await vetoIfReal(description, settings);
  await encode(description);
}

/** A new attempt with warm units, if the `opening` sweep goes astray and they do better. Else that sweep can go on. */
export async function warmStart(
  cold: Attempt,
  opening: Sweep,
  settings: FitSettings,
): Promise<Attempt | undefined> {
  const { job, stopwatch, checkpoint } = settings;
  const { nodes } = cold.description;
  if (nodes > MAX_NODES || settings.plain || settings.earlier || !(await goesAstray(cold, opening, settings)))
    return undefined;
  const attempt = await begin(
    cold.samples,
    settings,
    Math.max(WARM.samples, Math.min(WARM.most, WARM.cells / nodes)),
  );
  const { description } = attempt;
  const model = await checkpoint.once(() =>
    grow(planesOf(description.view.misses, nodes, nodeOf), settings, mayRaise(settings)),
  );
  if (!isHard(model) || model.codes.columns <= FEW_UNITS) return undefined;
  await stopwatch.time("refit", () => adopt(description, model, settings));
  if ((await payoffOf(job, description.view)).barelyPays) return undefined;
  // Units in doubt are still better than ones that don't pay.
  const { doubtful } = await job.run(doubtTask, description.view);
  return doubtful > FLAW.partial && (await pays(cold.description)) ? undefined : attempt;
}
