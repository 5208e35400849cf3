/* Step 4: delete the units that others make needless, and take fusions and composites apart. */

import { type Context, defineTask } from "../../engine/task.js";
import { Plan } from "../../fit/plan.js";
import { listsFrom, rowLength } from "../../matrix/lists.js";
import type { CodeModel } from "../../net/encode/threshold.js";
import { median } from "../../stats/quantile.js";
import { type Prices, pricesOf } from "./cost.js";
import type { Description, View } from "./description.js";
import { codeModel, encode } from "./encode.js";
import { heirsOf } from "./heirs.js";
import { probeUnits } from "./probe.js";
import { refit } from "./refit.js";
import { TIDY } from "./settings.js";
import { Screen, type Suspect } from "./suspects.js";
import { Trials, type Verdict } from "./trial.js";

export const screenTask = defineTask(
  "threshold.screen",
  (
    input: { key: string; view: View; prices: Prices; medianUses: number; units: Int32Array },
    context: Context,
  ): Suspect[] => {
    const { key, view, prices, medianUses, units } = input;
    const screen = context.keep(key, () => new Screen(context, view, prices, medianUses));
    return Array.from(units, (unit) => screen.examine(unit) ?? []).flat();
  },
);

export const trialTask = defineTask(
  "threshold.trial",
  (
    input: { key: string; view: View; model: CodeModel; prices: Prices; units: number[] },
    context: Context,
  ): Verdict[] => {
    const { key, view, model, prices, units } = input;
    const trials = context.keep(key, () => new Trials(context, view, model, prices));
    return units.flatMap((unit) => trials.judge(unit) ?? []);
  },
);

async function findSuspects({ job, view }: Description): Promise<Suspect[]> {
  const counts = new Int32Array(view.units).map((_, unit) => rowLength(view.uses, unit));
  const shared = { key: job.key(), view, prices: pricesOf(view), medianUses: median(counts) };
  const examine = async (units: Int32Array): Promise<Suspect[]> => {
    const inputs = job
      .split(units.length)
      .map(({ start, end }) => ({ ...shared, units: units.slice(start, end) }));
    return (await job.map(screenTask, inputs, "tidy")).flat();
  };
  return probeUnits(
    view,
    TIDY.plainProbes,
    examine,
    (share) => share > 0,
    view.units > TIDY.plainProbes ? await heirsOf(job, view) : undefined,
  );
}

async function tryDeleting({ job, view }: Description, units: readonly number[]): Promise<Verdict[]> {
  if (units.length === 0) return [];
  const shared = { key: job.key(), view, model: codeModel(job, view), prices: pricesOf(view) };
  const inputs = job
    .split(units.length)
    .map(({ start, end }) => ({ ...shared, units: units.slice(start, end) }));
  return (await job.map(trialTask, inputs, "tidy")).flat();
}

/** Returns how many units it deleted or replaced. */
export async function tidy(description: Description): Promise<number> {
  const { view, revisions } = description;
  if (view.units === 0 || revisions.isCurrent("tidy")) return 0;
  revisions.markDone("tidy");
  const usesOf = (unit: number): number => rowLength(view.uses, unit);
  const suspects = (await findSuspects(description)).sort((a, b) => usesOf(a.unit) - usesOf(b.unit));
  const plan = new Plan();
  const leaving = { encode: [] as number[], refit: [] as number[] };
  const newcomers: ArrayLike<number>[] = [];
  const newUses: number[] = [];
  const onTrial: number[] = [];
  for (const { unit, parts, successors } of suspects) {
    // An earlier unit gives way only to its own halves, and even then it stays in the layer.
    if (unit < (view.heritage?.units ?? 0) && (successors?.length ?? 0) < 2) continue;
    if (successors === undefined) {
      onTrial.push(unit);
    } else if (plan.accept([unit], parts)) {
      leaving.encode.push(unit);
      newcomers.push(...successors);
      newUses.push(...successors.map(() => usesOf(unit) / successors.length));
    }
  }
  for (const { unit, by, heirs } of await tryDeleting(description, onTrial)) {
    if (plan.accept([unit], heirs)) leaving[by].push(unit);
  }
  if (leaving.refit.length > 0) await refit(description, { retired: leaving.refit });
  if (newcomers.length > 0) await description.addUnits(listsFrom(newcomers));
  if (leaving.encode.length > 0) await encode(description, { retired: leaving.encode, newUses });
  await description.dropIdleUnits();
  return plan.size;
}
