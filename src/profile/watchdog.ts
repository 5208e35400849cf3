import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { Measurement } from "./trial/trial.js";

/** Times the runs of one trial from outside its thread, since a user's learner may never give that thread back. */
export class Watchdog {
  /** For the trial's thread. See `Equipment.watch`. */
  readonly port: MessagePort;
  /** Aborted by the caller's signal, or when a run has taken too long. */
  readonly signal: AbortSignal;
  /** The trial's result, once a run has. */
  stopped: Measurement | undefined;
  readonly #line: MessagePort;
  #timer: NodeJS.Timeout | undefined;

  constructor(maxSeconds: number, signal: AbortSignal) {
    ({ port1: this.#line, port2: this.port } = new MessageChannel());
    const late = new AbortController();
    this.signal = AbortSignal.any([signal, late.signal]);
    this.#line.on("message", (ifStopped: Measurement | null) => {
      clearTimeout(this.#timer);
      if (ifStopped === null) return;
      this.#timer = setTimeout(() => {
        this.stopped = ifStopped;
        late.abort();
      }, 1000 * maxSeconds);
    });
  }

  close(): void {
    this.#line.removeAllListeners("message").close();
    clearTimeout(this.#timer);
  }
}
