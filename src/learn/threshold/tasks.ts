import type { Task } from "../../engine/task.js";

export const thresholdTasks: readonly Task<never, unknown>[] = [];
