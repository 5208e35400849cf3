import type { Task } from "../engine/task.js";
import { checkLayer } from "./check/check.js";
import { compareRows } from "./compare.js";
import { packGadgets } from "./disagreement.js";
import { encodeBackwards } from "./encoders.js";
import { indexCodes } from "./examples.js";
import { growSets } from "./frequent-sets.js";
import { separate } from "./learn-decoder.js";
import { eliminate } from "./learn-graph.js";
import { signEdges } from "./learn-last-layer.js";
import { searchGadget } from "./lower-bounds.js";
import { recoverFromPairs } from "./recover-graph.js";
import { recoverFromSets } from "./recover-hypergraph.js";
import { factorCodes, solveNodes } from "./solve-last-layer.js";

export const paperTasks: readonly Task<never, unknown>[] = [
  recoverFromPairs,
  recoverFromSets,
  growSets,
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
  packGadgets,
];
