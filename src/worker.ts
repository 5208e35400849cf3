import { readBatches } from "./engine/batches.js";
import { type Handler, serve } from "./engine/serve.js";
import { ioReaders, ioTasks } from "./io/tasks.js";
import { linearTasks } from "./learn/linear/tasks.js";
import { thresholdTasks } from "./learn/threshold/tasks.js";
import { memoryReader } from "./matrix/memory.js";
import { netReaders, netTasks } from "./net/tasks.js";
import { momentTasks } from "./stats/moments/tasks.js";
import { countTasks } from "./stats/tasks.js";

const handler: Handler = serve(
  [readBatches, ...countTasks, ...momentTasks, ...netTasks, ...thresholdTasks, ...linearTasks, ...ioTasks],
  [memoryReader, ...netReaders, ...ioReaders],
);

export default handler;
