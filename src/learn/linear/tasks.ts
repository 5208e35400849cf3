import type { Task } from "../../engine/task.js";
import { surveyBatches } from "./census.js";
import { pursueStarts } from "./discover.js";
import { encodeRows } from "./encode.js";
import { finishLayer } from "./finish.js";
import { refitNodes } from "./refit.js";
import { tidyUnits } from "./tidy.js";
import { describeNodes, findWildRows, gatherRows, standardizeRows } from "./working-set.js";

export const linearTasks: readonly Task<never, unknown>[] = [
  gatherRows,
  describeNodes,
  findWildRows,
  standardizeRows,
  pursueStarts,
  encodeRows,
  refitNodes,
  tidyUnits,
  finishLayer,
  surveyBatches,
];
