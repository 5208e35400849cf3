import { expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { listsFrom, transpose } from "../../src/matrix/lists.js";
import { ThresholdEncoder } from "../../src/net/encode/threshold.js";
import { Random } from "../../src/random.js";

const NODES = 400;
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const random = new Random(1, "batches");
/** From fewer positive children than the first look takes to more than a unit has probes. */
const edges = upTo(40).map((unit) =>
  [...random.subset(3 + unit, NODES)].sort((a, b) => a - b).map((node, i) => 2 * node + +(i % 4 === 3)),
);

function encoderOf(rows) {
  const children = listsFrom(rows);
  const model = {
    nodes: NODES,
    children,
    parents: transpose(children, 2 * NODES),
    rates: new Float32Array(rows.length).fill(0.05),
    noise: new Float32Array(3 * NODES).fill(0.01),
  };
  return new ThresholdEncoder(new ThreadContext([]), model, { fresh: true });
}

function classesUnder(code) {
  const [sums, positives] = [new Int32Array(NODES), new Int32Array(NODES)];
  for (const edge of code.flatMap((unit) => edges[unit])) {
    sums[edge >> 1] += edge & 1 ? -1 : 1;
    positives[edge >> 1] += 1 - (edge & 1);
  }
  return upTo(NODES).map((node) => +(positives[node] > 0) + +(sums[node] > 0));
}

function describeAll(encoder, rows, tally) {
  const found = [];
  encoder.encodeBatch(listsFrom(rows), tally, () =>
    found.push({
      code: [...encoder.code.slice(0, encoder.codeLength).sort()],
      misses: [...encoder.misses.slice(0, encoder.missCount).sort()],
    }),
  );
  return found;
}

test.each([
  [1, "all"],
  [33, "inexact"],
  [65, "none"],
  [128, "all"],
  [128, "inexact"],
])("a batch of %i gets its planted codes, their misses, and tallies of %s", (count, tally) => {
  const codes = upTo(count).map((row) => [...random.subset(row % 4, 36)].map((unit) => unit + 4));
  const classes = codes.map(classesUnder);
  // Some rows only lose a 1, which leaves their guess standing.
  const flipped = classes.map((each, row) =>
    row % 3 ? [] : row % 4 === 3 ? [each.indexOf(2)] : [...random.subset(3, NODES)],
  );
  const rows = classes.map((each, row) =>
    upTo(NODES).filter((node) => (each[node] === 2) !== flipped[row].includes(node)),
  );
  const encoder = encoderOf(edges);
  const found = describeAll(encoder, rows, tally);
  expect(found).toEqual(
    codes.map((code, row) => ({
      code: code.toSorted((a, b) => a - b),
      misses: flipped[row].map((node) => 4 * node + classes[row][node]).sort((a, b) => a - b),
    })),
  );
  const counted = classes.filter((_, row) => tally === "all" || (tally === "inexact" && row % 3 === 0));
  for (const cellClass of [1, 2]) {
    expect(upTo(NODES).map((node) => encoder.takeTally(node, cellClass))).toEqual(
      upTo(NODES).map((node) => counted.filter((each) => each[node] === cellClass).length),
    );
  }
  expect(rows.flatMap((row) => describeAll(encoder, [row], "none"))).toEqual(found);
});

test("a guess that is exact still loses its repeats and its fragments", () => {
  const whole = upTo(12).map((node) => 2 * node);
  const [{ code, misses }] = describeAll(encoderOf([whole.slice(0, 6), whole, whole]), [upTo(12)], "all");
  expect([code, misses]).toEqual([[1], []]);
});
