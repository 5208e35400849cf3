import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";

export const netTasks: readonly Task<never, unknown>[] = [];
export const netReaders: readonly Reader<never, Context>[] = [];
