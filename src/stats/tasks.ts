import type { Task } from "../engine/task.js";

export const countTasks: readonly Task<never, unknown>[] = [];
