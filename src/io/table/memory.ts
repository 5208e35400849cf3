import type { Reading } from "./reading.js";

/** Reading makes many short-lived strings, for which V8 sets aside up to this much as a file goes on. */
const YOUNG_GENERATION_BYTES = 2 ** 25;

/** Refuses a table once the `bytes` that it takes so far are more than the engine allows. */
export function requireRoom({ job, name }: Reading, bytes: number): void {
  job.requireMemory(bytes + Math.min(bytes, YOUNG_GENERATION_BYTES), name);
}
