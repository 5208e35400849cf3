import { expect, test } from "vitest";
import { Job } from "../src/engine/job.js";
import { transposeInto } from "../src/engine/transpose.js";
import { ListsBuffer } from "../src/matrix/buffer.js";
import { listsFrom } from "../src/matrix/lists.js";
import { Random } from "../src/random.js";
import { engineOf } from "./support/engines.js";

test.each([
  [0, 5],
  [40, 7],
  [30_000, 500],
  [3000, 600_000],
])("the pool transposes %i rows of %i columns into a used buffer", async (rows, columns) => {
  const random = new Random(rows);
  const cells = Array.from({ length: rows }, () =>
    random.subset(random.below(Math.min(columns, 40)), columns),
  );
  const expected = Array.from({ length: columns }, () => []);
  for (const [row, items] of cells.entries()) for (const column of items) expected[column].push(row);
  const [source, target] = [new ListsBuffer(), new ListsBuffer()];
  source.append(listsFrom(cells));
  target.append(listsFrom([[9, 9, 9], [9]]));
  const engine = engineOf(3);
  await transposeInto(new Job({ engine }), source.lists, columns, target);
  await engine.close();
  const { indptr, indices } = listsFrom(expected);
  expect(target.lists.indptr.join()).toBe(indptr.join());
  expect(target.lists.indices.join()).toBe(indices.join());
});

test("a buffer with room to grow past 4 GiB still reaches a worker", () => {
  const buffer = new ListsBuffer();
  buffer.reserve(1, 2 ** 28 + 1);
  buffer.append(listsFrom([[1, 2, 3, 4, 5, 6]]));
  expect([...structuredClone(buffer.lists).indices]).toEqual([1, 2, 3, 4, 5, 6]);
  expect(() => buffer.reserve(1, 2 ** 30)).toThrow(expect.objectContaining({ code: "TOO_LARGE" }));
});
