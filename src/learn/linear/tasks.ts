import type { Task } from "../../engine/task.js";
import { surveyBatches } from "./census.js";
import { refitDensely } from "./dense-refit.js";
import { pursueStarts } from "./discover.js";
import { encodeRows } from "./encode.js";
import { examineFit } from "./examine.js";
import { finishLayer } from "./finish.js";
import { proposeFlattened } from "./flatten.js";
import { findFocus } from "./focus.js";
import { refitNodes } from "./refit.js";
import { tidyUnits } from "./tidy.js";
import { describeNodes, gatherRows, measureRows, standardizeRows } from "./working-set.js";

export const linearTasks: readonly Task<never, unknown>[] = [
  findFocus,
  gatherRows,
  describeNodes,
  measureRows,
  standardizeRows,
  pursueStarts,
  proposeFlattened,
  encodeRows,
  refitNodes,
  refitDensely,
  examineFit,
  tidyUnits,
  finishLayer,
  surveyBatches,
];
