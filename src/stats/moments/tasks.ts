import type { Task } from "../../engine/task.js";

export const momentTasks: readonly Task<never, unknown>[] = [];
