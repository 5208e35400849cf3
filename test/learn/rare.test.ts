import { expect, test } from "vitest";
import { learn } from "../../src/index.js";
import { samplesOf } from "../support/matrices.js";
import { relearn, unitsOf } from "./support.js";

const NODES = 200;
const block = (unit) => Array.from({ length: 10 }, (_, i) => 10 * unit + i);

function rowWith(nodes) {
  const row = new Array(NODES).fill(0);
  for (const node of nodes) row[node] = 1;
  return row;
}

/** Sixteen units with ten children each, alone in `uses` samples each. */
const plain = (uses) => Array.from({ length: 16 * uses }, (_, i) => block(i % 16));

async function unitsFrom(rows) {
  const { net } = await learn(samplesOf(rows.map(rowWith)), { depth: 1 });
  return unitsOf(net.layers[0]);
}

test("one sample makes a unit where samples are scarce, and not where they are plenty", async () => {
  const lone = block(17);
  const scarce = await unitsFrom([...plain(5), lone]);
  expect(scarce).toHaveLength(17);
  expect(scarce).toContain(lone.join(" "));
  expect(await unitsFrom([...plain(40), lone])).toHaveLength(16);
});

test("a stray 1 or two make no unit and no edge", async () => {
  const rows = plain(6).with(3, [...block(3), 190, 195]);
  expect(await unitsFrom(rows)).toEqual(await unitsFrom(plain(6)));
});

test("finds a parent that is nearly always cancelled", async () => {
  const rows = [
    ...plain(100),
    ...new Array(10).fill([...block(16), 199]),
    ...new Array(90).fill([...block(0), ...block(16)]),
  ];
  expect(await unitsFrom(rows)).toEqual(
    expect.arrayContaining([`${block(16).join(" ")} 199`, `${block(0).join(" ")} -199`]),
  );
});

test("takes apart a composite that is commoner than its part", async () => {
  const shape = { widths: [128, 128, 1024], degree: [12, 24], active: 2, wiring: "regular", seed: 3 };
  const { result } = await relearn(shape, { count: 12_000, seed: 3 }, { seed: 3 });
  expect(result.layers).toMatchObject([{ learnedUnits: 128 }, { learnedUnits: 128, falseEdges: 0 }]);
});

test("one child makes a unit that cancels others, and not one that doesn't", async () => {
  const withChild = (cancelled) =>
    plain(60).map((row, i) => (i % 7 ? row : [...row.filter((node) => !cancelled.includes(node)), 199]));
  // Its samples are those of sixteen other units, so none of them could stand in for it.
  expect(await unitsFrom(withChild([0, 10, 20, 30]))).toContain("-0 -10 -20 -30 199");
  expect(await unitsFrom(withChild([]))).toEqual(await unitsFrom(plain(60)));
});

test("where no other edge is negative, one witness does not make one so, and ten do", async () => {
  const withWitnesses = (count) => [
    ...plain(400),
    ...new Array(count).fill([...block(0).slice(1), ...block(1)]),
  ];
  expect((await unitsFrom(withWitnesses(1))).join()).not.toContain("-");
  expect(await unitsFrom(withWitnesses(10))).toContain(`-0 ${block(1).join(" ")}`);
});
