import { type CsvRow, toCsv } from "../../io/csv.js";
import { type Plan, trialsOf } from "../plan.js";
import type { SettingName } from "../sweep.js";
import type { Outcome } from "../trial/trial.js";

const RUN_COLUMNS = ["samples", "success", "missingEdges", "falseEdges", "agreement", "seconds"] as const;
const TRIAL_COLUMNS = ["need", "floor"] as const;

/** `trials.csv`: a row for each run of the learner, and one for each trial that failed. */
export function trialsCsv(plan: Plan, outcomes: readonly Outcome[]): Promise<string> {
  const names = (Object.keys(plan.points[0]) as SettingName[]).sort();
  const rows = trialsOf(plan).flatMap(({ settings, seed }, index): CsvRow[] => {
    const outcome = outcomes[index];
    const place = [Math.floor(index / plan.sweep.trials), index % plan.sweep.trials, seed];
    const start = [...place, ...names.map((name) => cell(settings[name]))];
    if ("error" in outcome)
      return [[...start, ...[...RUN_COLUMNS, ...TRIAL_COLUMNS].map(() => ""), outcome.error]];
    const end = [...TRIAL_COLUMNS.map((name) => cell(outcome[name])), ""];
    return outcome.runs.map((run) => [...start, ...RUN_COLUMNS.map((name) => cell(run[name])), ...end]);
  });
  return toCsv([["point", "trial", "seed", ...names, ...RUN_COLUMNS, ...TRIAL_COLUMNS, "error"], ...rows]);
}

/** Lists are joined by spaces, since a spreadsheet would read "256,256" as one number. */
function cell(value: string | number | boolean | number[] | null | undefined): string | number {
  if (Array.isArray(value)) return value.join(" ");
  return typeof value === "boolean" ? Number(value) : (value ?? "");
}
