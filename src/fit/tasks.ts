import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";
import { encodeBatches, encodingReader } from "../net/encode/encode.js";
import { censusTask } from "./census.js";
import { tracesTask } from "./hints.js";
import { listsReader } from "./kept.js";
import { readTask } from "./read.js";

export const fitTasks: readonly Task<never, unknown>[] = [censusTask, encodeBatches, readTask, tracesTask];
export const fitReaders: readonly Reader<never, Context>[] = [encodingReader, listsReader];
