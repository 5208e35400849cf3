import type { Outcome, Trial } from "./trial/trial.js";

/** Where a sweep's trials run: on this machine's threads, or on the workers of a queue. */
export interface Runner {
  /** How many trials to hand it at once. */
  readonly lanes: number;
  /** Runs a trial, and holds on to its outcome until `record` has resolved. */
  run(trial: Trial, record: (outcome: Outcome) => Promise<void>, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}
