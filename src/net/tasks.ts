import type { Context, Task } from "../engine/task.js";
import type { Reader } from "../matrix/samples.js";
import { decodingReader } from "./decode.js";
import { movedReader } from "./encode/columns.js";
import { drawUnits } from "./generate.js";
import { countAgreeing } from "./score/agreement.js";
import { findCandidates, indexUnits, pairOff } from "./score/match.js";
import { scoreLayer } from "./score/score.js";
import { simulationReader } from "./simulate.js";

export const netTasks: readonly Task<never, unknown>[] = [
  drawUnits,
  indexUnits,
  findCandidates,
  pairOff,
  scoreLayer,
  countAgreeing,
];
export const netReaders: readonly Reader<never, Context>[] = [simulationReader, decodingReader, movedReader];
