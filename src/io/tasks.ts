import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";

export const ioTasks: readonly Task<never, unknown>[] = [];
export const ioReaders: readonly Reader<never, Context>[] = [];
