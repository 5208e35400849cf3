import type { Task } from "../../engine/task.js";
import { surveyBatches } from "./census.js";
import { refitDensely } from "./dense-refit.js";
import { pursueStarts } from "./discover.js";
import { encodeRows } from "./encode.js";
import { examineFit } from "./examine.js";
import { finishLayer } from "./finish.js";
import { findFocus } from "./focus.js";
import { refitNodes } from "./refit.js";
import { tidyUnits } from "./tidy.js";
import { describeNodes, findWildRows, gatherRows, standardizeRows } from "./working-set.js";

export const linearTasks: readonly Task<never, unknown>[] = [
  findFocus,
  gatherRows,
  describeNodes,
  findWildRows,
  standardizeRows,
  pursueStarts,
  encodeRows,
  refitNodes,
  refitDensely,
  examineFit,
  tidyUnits,
  finishLayer,
  surveyBatches,
];
