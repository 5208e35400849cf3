import type { Task } from "../../engine/task.js";
import { dissolveTask } from "./dissolve.js";
import { drawTask } from "./draw.js";
import { partnersTask, sowTask } from "./pairs.js";
import { refitTask } from "./refit.js";
import { partTrialsTask, splitTask } from "./split.js";
import { tidyTask } from "./tidy.js";

export const jointTasks: readonly Task<never, unknown>[] = [
  dissolveTask,
  drawTask,
  refitTask,
  partnersTask,
  sowTask,
  partTrialsTask,
  splitTask,
  tidyTask,
];
