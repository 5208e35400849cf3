import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";
import { decodingReader } from "./decode.js";
import { drawUnits } from "./generate.js";
import { simulationReader } from "./simulate.js";

export const netTasks: readonly Task<never, unknown>[] = [drawUnits];
export const netReaders: readonly Reader<never, Context>[] = [simulationReader, decodingReader];
