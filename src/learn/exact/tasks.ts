import type { Task } from "../../engine/task.js";
import { coverTask } from "./cover.js";
import { holdersTask } from "./revise.js";
import { surveyTask } from "./survey.js";

export const exactTasks: readonly Task<never, unknown>[] = [surveyTask, coverTask, holdersTask];
