import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";
import { encodeBatches, encodingReader } from "../net/encode/encode.js";
import { censusTask } from "./census.js";
import { listsReader } from "./kept.js";
import { leftoversTask } from "./leftovers.js";
import { tracesTask } from "./traces.js";

export const fitTasks: readonly Task<never, unknown>[] = [
  censusTask,
  encodeBatches,
  tracesTask,
  leftoversTask,
];
export const fitReaders: readonly Reader<never, Context>[] = [encodingReader, listsReader];
