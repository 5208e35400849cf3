import { Pool } from "../../src/engine/engine.js";
import { Job } from "../../src/engine/job.js";

class Borrowed extends Pool {
  override run(request, inline, signal) {
    return inline
      ? super.run(request, inline, signal)
      : new Job({ signal }).run({ name: request.task }, request.input);
  }
}

/**
 * An engine that cuts and merges its work as one of so many threads does, and runs it on the default engine's
 * workers. Each new thread would spend seconds on compiling.
 */
export function engineOf(threads) {
  return new Borrowed({ threads });
}
