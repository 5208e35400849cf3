import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine, learn, readSamples } from "../../src/index.js";
import { damaged, expectRefusal, matrices, read, readOrRefused, readText, transposeOf } from "./support.js";

const file = (kind, ...lines) => [`%%MatrixMarket matrix ${kind}`, "% a comment", ...lines].join("\n");

test("any matrix reads back from either format", async () => {
  await fc.assert(
    fc.asyncProperty(matrices(fc.integer({ min: -2, max: 2 })), async (rows) => {
      const size = `${rows.length} ${rows[0].length}`;
      const cells = rows.flatMap((row, i) => row.map((value, j) => `${i + 1} ${j + 1} ${value}`)).reverse();
      expect(
        (await readText(file("coordinate integer general", `${size} ${cells.length}`, ...cells))).rows,
      ).toEqual(rows);
      expect((await readText(file("array real general", size, ...transposeOf(rows).flat()))).rows).toEqual(
        rows,
      );
    }),
  );
});

test.each([
  [
    file("coordinate pattern symmetric", "2 2 2", "2 1", "2 2"),
    [
      [0, 1],
      [1, 1],
    ],
  ],
  [file("coordinate real general", "1 2 2", "1 2 1.5", "1 2 2"), [[0, 3.5]]],
  [
    file("array real symmetric", "2 2", 1, 2, 3),
    [
      [1, 2],
      [2, 3],
    ],
  ],
  [
    file("array real skew-symmetric", "3 3", 1, 2, 3),
    [
      [0, -1, -2],
      [1, 0, -3],
      [2, 3, 0],
    ],
  ],
])("mirrors halves and adds repeats, %#", async (text, rows) => {
  expect((await readText(text)).rows).toEqual(rows);
});

test.each([
  [file("coordinate complex general", "1 1 1", "1 1 1 0"), /complex/],
  [file("coordinate real general", "2 2 2", "1 1 1"), /cut off: expected 2 entries, found 1/],
  [file("coordinate real general", "2 2 1", "1 1 1", "2 2 1"), /line 5 is past/],
  [file("coordinate real general", "2 2 1", "0 1 1"), /line 4 lists \(0, 1\)/],
  [file("coordinate real general", "2 2 1", "1 1 nan"), /line 4.*finite/],
  [file("coordinate real general", "2000000000 2 1", "1 1 1"), /claims 2000000000 rows/],
  [file("array real general", "1000000 1000000", 1), /cut off/],
  [file("array real symmetric", "2 3"), /symmetric, but is 2 × 3/],
])("refuses a bad file, %#", async (text, cause) => {
  await expectRefusal(readText(text), cause);
});

test("damage never causes a crash", async () => {
  const bytes = Buffer.from(file("coordinate real symmetric", "3 3 2", "2 1 1.5", "3 3 1"));
  await fc.assert(
    fc.asyncProperty(damaged(bytes), (text) => readOrRefused(read(text)).then(() => {})),
    { numRuns: 150 },
  );
});

test("a few cells in 2²⁶ columns are refused a learner before any table is made for them", async () => {
  const text = `%%MatrixMarket matrix coordinate pattern general\n3 ${2 ** 26} 1\n1 1\n`;
  const samples = await readSamples(Buffer.from(text));
  const before = process.memoryUsage().arrayBuffers;
  const engine = createEngine({ maxMemory: 2 ** 33 });
  await expectRefusal(learn(samples, { engine }), /learning 67108864 nodes/, "TOO_LARGE");
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 26);
});
