import type { Task } from "../../engine/task.js";
import { drawTask, surprisesTask } from "./draw.js";
import { warmRefitTask } from "./refit.js";
import { scoreTask, seedTask } from "./seeds.js";

export const warmTasks: readonly Task<never, unknown>[] = [
  drawTask,
  surprisesTask,
  warmRefitTask,
  scoreTask,
  seedTask,
];
