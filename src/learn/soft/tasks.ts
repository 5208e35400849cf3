import type { Task } from "../../engine/task.js";
import { drawTask } from "./draw.js";
import { judgeTask } from "./judge.js";
import { refitTask } from "./refit.js";
import { exactShareTask } from "./summary.js";

export const softTasks: readonly Task<never, unknown>[] = [drawTask, refitTask, judgeTask, exactShareTask];
