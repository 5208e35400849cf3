import type { Task } from "../../engine/task.js";
import { dissolveTask } from "./dissolve.js";
import { drawTask } from "./draw.js";
import { loneTask } from "./lone.js";
import { partnersTask, sowTask } from "./pairs.js";
import { refitTask } from "./refit.js";
import { regroupTask } from "./regroup.js";
import { tidyTask } from "./tidy.js";
import { trialsTask } from "./trial.js";

export const jointTasks: readonly Task<never, unknown>[] = [
  dissolveTask,
  drawTask,
  refitTask,
  loneTask,
  partnersTask,
  sowTask,
  trialsTask,
  regroupTask,
  tidyTask,
];
