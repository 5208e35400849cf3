import type { Task } from "../../engine/task.js";

export const linearTasks: readonly Task<never, unknown>[] = [];
