import type { Task } from "../engine/task.js";
import { evaluateTask } from "./evaluate.js";
import { auditTask, suggestTask } from "./rank.js";

export const askTasks: readonly Task<never, unknown>[] = [evaluateTask, suggestTask, auditTask];
