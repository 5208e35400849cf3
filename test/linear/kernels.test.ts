import { describe, expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { listsFrom } from "../../src/matrix/lists.js";
import { linearCoder } from "../../src/net/encode/linear-coder.js";
import { Random } from "../../src/random.js";

const LANES = 16;
const context = new ThreadContext([]);
const { arena, kernels } = context;
const random = new Random(1, "linear kernels");

const range = (length) => Array.from({ length }, (_, i) => i);
const total = (values) => values.reduce((a, b) => a + b, 0);
/** Quarters add up exactly in float32, whatever the order. */
const quarters = (length) => arena.copy(Float32Array.from({ length }, () => (random.below(65) - 32) / 4));
const someOf = (length) => range(length).filter(() => random.uniform() < 0.4);

describe("the discovery kernels", () => {
  const lengths = [4, 8, 60, 64, 68, 132];

  test.each(lengths)("tallyAbove agrees with a filter on %d values", (length) => {
    const values = quarters(length);
    const tally = arena.zeros(Float32Array, 4);
    kernels.tallyAbove(values, length, -1, tally);
    const above = [...values].filter((value) => value > -1);
    const squares = above.map((value) => value ** 2);
    expect([...tally]).toEqual([above.length, total(above), total(squares), Math.max(-1, ...above)]);
  });

  test.each(lengths)("selectOutside agrees with a filter on %d values, and skips NaN", (length) => {
    const values = quarters(length).fill(Number.NaN, -1);
    const [places, picked] = [arena.zeros(Int32Array, length), arena.zeros(Float32Array, length)];
    const count = kernels.selectOutside(values, length, -2, 3, places, picked);
    const outside = range(length).filter((i) => values[i] < -2 || values[i] > 3);
    expect([...places.subarray(0, count)]).toEqual(outside);
    expect([...picked.subarray(0, count)]).toEqual(outside.map((i) => values[i]));
  });

  test.each(lengths)("sizeAtRank is just under what sorting %d values gives", (length) => {
    const values = arena.copy(Float32Array.from({ length }, () => random.normal()));
    const sizes = values.map(Math.abs).sort().reverse();
    for (const rank of [1, length / 2, length]) {
      const share = kernels.sizeAtRank(values, length, rank) / sizes[rank - 1];
      expect(share).toBeGreaterThan(0.96);
      expect(share).toBeLessThanOrEqual(1);
    }
  });

  test.each([8, 16, 24])("roundToShorts rounds and clamps %d columns, and leaves the pad", (columns) => {
    const [rows, stride] = [3, columns + 8];
    const source = quarters(rows * stride);
    const target = arena.zeros(Int16Array, rows * stride);
    kernels.roundToShorts(source, stride, rows, columns, 5000.0625, target, stride);
    const rounded = (value) => Math.max(-32768, Math.min(32767, Math.round(value * 5000.0625)));
    expect(target).toEqual(
      Int16Array.from(source, (value, i) => (i % stride < columns ? rounded(value) : 0)),
    );
  });
});

describe.each([1, 15, 16, 17, 257])("on %d rows, the refit kernel", (rows) => {
  const uses = range(5).map((unit) => (unit === 2 ? [] : someOf(rows)));
  const { indptr, indices } = arena.copyLists(listsFrom(uses));
  const laneOf = (tile, lane, among = range(rows)) => among.map((row) => tile[row * LANES + lane]);
  const squared = (values) => values.map((value) => value ** 2);

  test("loadTile copies 16 columns less their offsets", () => {
    const [block, offsets, tile] = [quarters(rows * 19), quarters(LANES), quarters(rows * LANES)];
    kernels.loadTile(block, 19, rows, offsets, tile);
    expect([...tile]).toEqual(
      range(rows).flatMap((row) => range(LANES).map((lane) => block[row * 19 + lane] - offsets[lane])),
    );
  });

  test("measureTile sums each lane and its squares", () => {
    const [tile, totals] = [quarters(rows * LANES), arena.zeros(Float64Array, 2 * LANES)];
    kernels.measureTile(tile, rows, totals);
    const lanes = range(LANES).map((lane) => laneOf(tile, lane));
    expect([...totals]).toEqual([...lanes, ...lanes.map(squared)].map(total));
  });

  test("addToSamples changes one lane of the rows in use", () => {
    const [tile, amounts, units] = [quarters(rows * LANES), quarters(3), arena.copy(Int32Array.of(4, 2, 0))];
    const expected = [...tile];
    for (const [i, unit] of units.entries())
      for (const row of uses[unit]) expected[row * LANES + 7] += amounts[i];
    kernels.addToSamples(indptr, indices, units, amounts, 3, tile, 7);
    expect([...tile]).toEqual(expected);
  });

  test("sumOverUses sums each lane over each unit's rows", () => {
    const [tile, sums, squares] = [quarters(rows * LANES), quarters(5 * LANES), quarters(5 * LANES)];
    kernels.sumOverUses(indptr, indices, 5, tile, sums, squares);
    const cells = uses.flatMap((among) => range(LANES).map((lane) => laneOf(tile, lane, among)));
    expect([...sums]).toEqual(cells.map(total));
    expect([...squares]).toEqual(cells.map(squared).map(total));
  });

  test("countCoUses counts the rows that two units share", () => {
    const bytes = 32 * Math.ceil(rows / 256);
    const bitsets = arena.zeros(Uint8Array, 5 * bytes);
    for (const [unit, among] of uses.entries())
      for (const row of among) bitsets[unit * bytes + (row >> 3)] |= 1 << (row & 7);
    const [units, matrix] = [[3, 0, 4], arena.zeros(Float64Array, 12)];
    kernels.countCoUses(bitsets, bytes, arena.copy(Int32Array.from(units)), 3, matrix, 4);
    const shared = (a, b) => uses[a].filter((row) => uses[b].includes(row)).length;
    expect([...matrix]).toEqual(units.flatMap((a) => [...units.map((b) => shared(a, b)), 0]));
  });
});

test.each([1, 2, 3, 8, 9])("sweepPivot inverts a matrix of size %d, and turns it back", (size) => {
  const stride = size + (size % 2);
  const start = Float64Array.from(quarters(size * stride), (value, i) => value + (i % (stride + 1) ? 0 : 99));
  const matrix = arena.copy(start);
  for (const pivot of range(size)) kernels.sweepPivot(matrix, size, stride, pivot);
  const cells = range(size).flatMap((i) => range(size).map((j) => [i, j]));
  for (const [i, j] of cells)
    expect(total(range(size).map((k) => start[i * stride + k] * matrix[k * stride + j]))).toBeCloseTo(
      +(i === j),
      9,
    );
  for (const pivot of range(size)) kernels.sweepPivot(matrix, size, stride, pivot);
  for (const [i, j] of cells) expect(matrix[i * stride + j]).toBeCloseTo(start[i * stride + j], 9);
});

test.each([1, 4, 5, 15, 16, 17, 50])("sweepLanes ends where no flip gains, on %d rows of noise", (rows) => {
  const [units, nodes] = [9, 21];
  const children = range(units).map(() => someOf(nodes));
  const edges = listsFrom(children);
  const weights = Float32Array.from(edges.indices, () => random.normal());
  const layer = {
    activation: "linear",
    units,
    nodes,
    ...edges,
    weights,
    rates: new Float32Array(units).fill(0.5),
  };
  const values = quarters(rows * nodes);
  const coder = linearCoder(context, layer, {
    offsets: new Float32Array(nodes),
    scales: Array(nodes).fill(1),
  });
  const { codes, misfits } = coder({ layout: "dense", rows, columns: nodes, values });
  const misfitOf = (row, code) => {
    const left = [...values.subarray(row * nodes, (row + 1) * nodes)];
    for (const unit of code)
      for (const [i, node] of children[unit].entries()) left[node] -= weights[edges.indptr[unit] + i];
    return total(left.map((value) => value ** 2));
  };
  for (const row of range(rows)) {
    const code = [...codes.indices.subarray(codes.indptr[row], codes.indptr[row + 1])];
    expect(misfits[row]).toBeCloseTo(misfitOf(row, code), 2);
    for (const unit of range(units)) {
      const flipped = code.includes(unit) ? code.filter((other) => other !== unit) : [...code, unit];
      expect(misfitOf(row, flipped)).toBeGreaterThan(misfits[row] - 0.01);
    }
  }
});
