import type { Job } from "../../engine/job.js";
import type { Lists } from "../../matrix/lists.js";
import { MISS_ROWS } from "../../net/encode/cells.js";
import { noCodes } from "../soft/state.js";
import { Description } from "./description.js";
import { searchEverywhere } from "./discover.js";
import type { Find } from "./find.js";

/** Runs discovery on ones that are surprising in some other way than as idle misses. */
export class Surprises {
  private constructor(private readonly description: Description) {}

  static async over(job: Job, samples: number, nodes: number): Promise<Surprises> {
    const description = await Description.empty(job, nodes, false);
    description.codes.tail.append(noCodes(samples));
    await description.codes.index("rows", 0);
    return new Surprises(description);
  }

  /** @param parts all the samples, with each surprising 1 written as an idle miss */
  async search(parts: Iterable<Lists>): Promise<Find[]> {
    const { misses, nodes } = this.description;
    const draft = misses.draft("rows");
    for (const part of parts) draft.append(part);
    await misses.commit("rows", MISS_ROWS * nodes);
    return searchEverywhere(this.description);
  }
}
