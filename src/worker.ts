import { readBatches } from "./engine/batches.js";
import { type Handler, serve } from "./engine/serve.js";
import { idleTask } from "./engine/task.js";
import { transposeTasks } from "./engine/transpose.js";
import { fitReaders, fitTasks } from "./fit/tasks.js";
import { ioReaders, ioTasks } from "./io/tasks.js";
import { memoryReader } from "./matrix/memory.js";
import { netReaders, netTasks } from "./net/tasks.js";
import { selectionReader } from "./paper/select-nodes.js";
import { pickBatches, sentReader } from "./queue/held.js";

const handler: Handler = serve(
  [
    async () => [idleTask, readBatches, pickBatches, ...transposeTasks, ...netTasks, ...fitTasks, ...ioTasks],
    async () => (await import("./learn/threshold/tasks.js")).thresholdTasks,
    async () => (await import("./learn/wide/outline.js")).wideTasks,
    async () => (await import("./learn/linear/tasks.js")).linearTasks,
    async () => (await import("./learn/joint/tasks.js")).jointTasks,
    async () => (await import("./ask/tasks.js")).askTasks,
    async () => (await import("./learn/soft/tasks.js")).softTasks,
    async () => (await import("./learn/exact/tasks.js")).exactTasks,
    async () => (await import("./stats/tasks.js")).countTasks,
    async () => (await import("./stats/moments/tasks.js")).momentTasks,
    async () => (await import("./paper/tasks.js")).paperTasks,
  ],
  [memoryReader, sentReader, selectionReader, ...netReaders, ...fitReaders, ...ioReaders],
);

export default handler;
