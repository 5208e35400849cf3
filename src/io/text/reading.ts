import type { Job } from "../../engine/job.js";
import type { Samples } from "../../matrix/samples.js";

/** One call's reading of one text. */
export interface Reading {
  readonly job: Job;
  readonly name: string;
  /** Whether the caller has a use for the names of the rows. */
  readonly keepRowNames: boolean;
  /** Tells the user of a guess. The file's name is put before the message. */
  warn(message: string): void;
}

export interface Table {
  readonly samples: Samples;
  readonly rowNames?: readonly string[];
  /** Advice on what the numbers seem to be, where the text says more than the numbers alone. */
  readonly hint?: string;
}
