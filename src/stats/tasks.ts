import type { Task } from "../engine/task.js";
import { countInBitsets, countInLists } from "./cofiring.js";
import { countOnes, listFrequent, packFrequent } from "./counts/frequent.js";
import { measureTails } from "./counts/shards.js";
import { summarizeBatches } from "./summary.js";

export const countTasks: readonly Task<never, unknown>[] = [
  summarizeBatches,
  countOnes,
  listFrequent,
  packFrequent,
  measureTails,
  countInBitsets,
  countInLists,
];
