import type { Job } from "../../engine/job.js";
import { transposeInto } from "../../engine/transpose.js";
import { ListsBuffer } from "../../matrix/buffer.js";
import type { Lists } from "../../matrix/lists.js";

type Side = "rows" | "columns";

const OTHER = { rows: "columns", columns: "rows" } as const;

/**
 * A sparse 0/1 matrix in shared memory, held both by rows and by columns. A step that rewrites one side reads
 * only that side, so the other side's memory takes the new version, and two buffers are enough.
 */
export class Relation {
  #buffers = { rows: new ListsBuffer(), columns: new ListsBuffer() };

  constructor(private readonly job: Job) {}

  get rows(): Lists {
    return this.#buffers.rows.lists;
  }

  get columns(): Lists {
    return this.#buffers.columns.lists;
  }

  /** The rows' buffer, to append to. Call `index` afterwards. */
  get tail(): ListsBuffer {
    return this.#buffers.rows;
  }

  /** Rebuilds the other side from `side`, whose items are below `width`. */
  index(side: Side, width: number): Promise<void> {
    return transposeInto(this.job, this.#buffers[side].lists, width, this.#buffers[OTHER[side]]);
  }

  /** An empty buffer for the next version of `side`. The other side is unreadable until `commit`. */
  draft(side: Side): ListsBuffer {
    return this.#buffers[OTHER[side]].clear();
  }

  /** Lets go of a side's memory, where the next version is far smaller. Call it between `draft` and `commit`. */
  release(side: Side): void {
    this.#buffers[side] = new ListsBuffer();
  }

  commit(side: Side, width: number): Promise<void> {
    this.#buffers = { rows: this.#buffers.columns, columns: this.#buffers.rows };
    return this.index(side, width);
  }
}
