import type { Progress, RunOptions, Turn } from "../engine/job.js";

/** A usual run takes about twice this many turns. Nothing tells the number in advance. */
const TURNS = 8;

/** Keeps the turns of one `learn`, and tells the caller of them along with its progress. */
export class Trace {
  readonly turns: Turn[] = [];
  /** For the call's job. What is no function is passed on, for the job to refuse. */
  readonly onProgress: RunOptions["onProgress"];
  readonly #tell: RunOptions["onProgress"];

  constructor(tell: RunOptions["onProgress"]) {
    this.#tell = tell;
    this.onProgress = typeof tell === "function" ? (progress): void => tell(this.#over(progress)) : tell;
  }

  readonly add = (turn: Turn): void => {
    this.turns.push(turn);
    this.#tell?.(this.#over({ phase: turn.step, done: 1, total: 1, fraction: 0 }));
  };

  end(): void {
    this.#tell?.({ ...this.#over({ phase: "report", done: 1, total: 1, fraction: 1 }), fraction: 1 });
  }

  #over(progress: Progress): Progress {
    const turn = this.turns.at(-1);
    return { ...progress, fraction: 1 - Math.exp(-this.turns.length / TURNS), ...(turn && { turn }) };
  }
}
