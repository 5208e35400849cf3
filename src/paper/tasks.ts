import type { Task } from "../engine/task.js";
import { checkLayer } from "./check/check.js";
import { compareRows } from "./describe.js";
import { encodeBackwards } from "./encoders.js";
import { indexCodes } from "./examples.js";
import { separate } from "./learn-decoder.js";
import { eliminate } from "./learn-graph.js";
import { signEdges } from "./learn-last-layer.js";
import { searchGadget } from "./lower-bounds.js";
import { recoverFromPairs } from "./recover-graph.js";
import { recoverFromTriples } from "./recover-graph-3wise.js";
import { factorCodes, solveNodes } from "./solve-last-layer.js";

export const paperTasks: readonly Task<never, unknown>[] = [
  recoverFromPairs,
  recoverFromTriples,
  encodeBackwards,
  indexCodes,
  eliminate,
  separate,
  signEdges,
  factorCodes,
  solveNodes,
  compareRows,
  checkLayer,
  searchGadget,
];
