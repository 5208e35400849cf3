import { askTasks } from "./ask/tasks.js";
import { readBatches } from "./engine/batches.js";
import { type Handler, serve } from "./engine/serve.js";
import { transposeTasks } from "./engine/transpose.js";
import { fitReaders, fitTasks } from "./fit/tasks.js";
import { ioReaders, ioTasks } from "./io/tasks.js";
import { exactTasks } from "./learn/exact/tasks.js";
import { linearTasks } from "./learn/linear/tasks.js";
import { softTasks } from "./learn/soft/tasks.js";
import { thresholdTasks } from "./learn/threshold/tasks.js";
import { memoryReader } from "./matrix/memory.js";
import { netReaders, netTasks } from "./net/tasks.js";
import { paperReaders, paperTasks } from "./paper/tasks.js";
import { pickBatches, sentReader } from "./queue/held.js";
import { momentTasks } from "./stats/moments/tasks.js";
import { countTasks } from "./stats/tasks.js";

const handler: Handler = serve(
  [
    readBatches,
    pickBatches,
    ...transposeTasks,
    ...countTasks,
    ...momentTasks,
    ...netTasks,
    ...askTasks,
    ...fitTasks,
    ...thresholdTasks,
    ...linearTasks,
    ...softTasks,
    ...exactTasks,
    ...paperTasks,
    ...ioTasks,
  ],
  [memoryReader, sentReader, ...netReaders, ...fitReaders, ...paperReaders, ...ioReaders],
);

export default handler;
