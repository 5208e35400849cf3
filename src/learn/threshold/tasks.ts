import type { Task } from "../../engine/task.js";
import { searchTask } from "./discover.js";
import { doubtTask } from "./doubts.js";
import { encodeTask } from "./encode.js";
import { evidenceTask } from "./evidence.js";
import { heirsTask } from "./heirs.js";
import { intakeTask, probeTask } from "./intake.js";
import { probeThresholdsTask } from "./raise.js";
import { refitTask } from "./refit.js";
import { screenTask, trialTask } from "./tidy.js";
import { weighTask } from "./weigh.js";

export const thresholdTasks: readonly Task<never, unknown>[] = [
  probeTask,
  heirsTask,
  intakeTask,
  searchTask,
  encodeTask,
  refitTask,
  doubtTask,
  evidenceTask,
  probeThresholdsTask,
  screenTask,
  trialTask,
  weighTask,
];
