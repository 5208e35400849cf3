import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";
import { scanBinary } from "./numpy/kind.js";
import { csrReader, npyReader } from "./numpy/readers.js";
import { binarizedReader } from "./transforms.js";

export const ioTasks: readonly Task<never, unknown>[] = [scanBinary];
export const ioReaders: readonly Reader<never, Context>[] = [npyReader, csrReader, binarizedReader];
