import { readBatches } from "./engine/batches.js";
import { type Handler, serve } from "./engine/serve.js";
import { memoryReader } from "./matrix/memory.js";

const handler: Handler = serve([readBatches], [memoryReader]);

export default handler;
