type Part = "edges" | "cells";
type Step = "encode" | "refit" | "tidy";

/**
 * When each part of a description last changed, on one clock. A step notes the time at which it ran, and need only
 * look again at what has changed since.
 */
export class Revisions {
  private now = 0;
  /** Per node, when its edges last changed, and when its cells did or new samples gave reason to look at them. */
  private readonly changed: Record<Part, Int32Array>;
  private readonly ran = { encode: 0, refit: 0, tidy: 0 };

  constructor(nodes: number) {
    this.changed = { edges: new Int32Array(nodes), cells: new Int32Array(nodes) };
  }

  /** Records a change to these nodes. With none, the change is to the codes or the samples alone. */
  touch(part: Part, nodes: Iterable<number> = []): void {
    this.now++;
    for (const node of nodes) this.changed[part][node] = this.now;
  }

  /** Records that a step has seen everything up to now. */
  markDone(step: Step): void {
    this.ran[step] = this.now;
  }

  /** Whether nothing at all has changed since the step ran. */
  isCurrent(step: Step): boolean {
    return this.ran[step] === this.now;
  }

  /** Fills `marks` with 1 for each node whose part has changed since the step ran, and says whether any has. */
  markChanged(part: Part, step: Step, marks: Uint8Array): boolean {
    const changed = this.changed[part];
    const since = this.ran[step];
    for (let node = 0; node < marks.length; node++) marks[node] = Number(changed[node] > since);
    return marks.includes(1);
  }
}
