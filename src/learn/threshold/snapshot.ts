/* The learner's state between stages, as plain data. It takes whatever fields the state has, and names none. */

import { Job } from "../../engine/job.js";
import type { Stateful } from "../../fit/checkpoint.js";
import { countRows, type Lists } from "../../matrix/lists.js";
import type { TypedArray } from "../../matrix/typed.js";
import { Relation } from "./relation.js";

type Fields = Record<string, unknown>;

/** One side of a relation, from which the other follows. */
interface Side {
  readonly side: "rows" | "columns";
  readonly lists: Lists;
  readonly width: number;
}

/** Whatever `state` holds when it is saved. */
export function stateOf(state: object): Stateful {
  return { save: () => save(state), restore: async (snapshot) => void (await restore(state, snapshot)) };
}

/** A class with `#private` fields hides them from this, so it needs a case of its own, as `Relation` has. */
function save(part: unknown): unknown {
  if (part instanceof Job) return undefined;
  if (part instanceof Relation) return sideOf(part);
  if (!hasFields(part)) return part;
  return Object.fromEntries(Object.entries(part).map(([name, field]) => [name, save(field)]));
}

/** Returns the restored part: the same object, wherever others may hold on to it. */
async function restore(part: unknown, snapshot: unknown): Promise<unknown> {
  if (part instanceof Job) return part;
  if (part instanceof Relation) {
    const { side, lists, width } = snapshot as Side;
    part.draft(side).append(lists);
    await part.commit(side, width);
  } else if (ArrayBuffer.isView(part) && part.byteLength === (snapshot as TypedArray)?.byteLength) {
    (part as TypedArray).set(snapshot as TypedArray);
  } else if (hasFields(part) && hasFields(snapshot)) {
    for (const [name, field] of Object.entries(snapshot)) part[name] = await restore(part[name], field);
  } else return snapshot;
  return part;
}

function hasFields(part: unknown): part is Fields {
  return typeof part === "object" && part !== null && !Array.isArray(part) && !ArrayBuffer.isView(part);
}

/** A transpose is ascending, so a side that is not must be the one to keep. */
function sideOf({ rows, columns }: Relation): Side {
  return isAscending(columns)
    ? { side: "rows", lists: rows, width: countRows(columns) }
    : { side: "columns", lists: columns, width: countRows(rows) };
}

function isAscending({ indptr, indices }: Lists): boolean {
  for (let row = 1; row < indptr.length; row++) {
    for (let i = indptr[row - 1] + 1; i < indptr[row]; i++) if (indices[i] < indices[i - 1]) return false;
  }
  return true;
}
