import { describe, expect, test } from "vitest";
import { disentangle } from "../../src/learn/joint/absorb.js";
import { cull } from "../../src/learn/joint/cull.js";
import { dissolve } from "../../src/learn/joint/dissolve.js";
import { draw } from "../../src/learn/joint/draw.js";
import { factor } from "../../src/learn/joint/parts.js";
import { propose } from "../../src/learn/joint/propose.js";
import { refit } from "../../src/learn/joint/refit.js";
import { shake } from "../../src/learn/joint/shake.js";
import { tidy } from "../../src/learn/joint/tidy.js";
import { takeTurns } from "../../src/learn/joint/turns.js";
import { unitsOf } from "../../src/learn/joint/units.js";
import { Wiring } from "../../src/learn/joint/wiring.js";
import { listsFrom, rowOf } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";
import { costOf, output, settingsOf, stackOf, unitsIn, upTo } from "./support.js";

const block = (first, count) => upTo(count).map((i) => first + i);
const inOrder = (children) => children.toSorted((a, b) => (a < 0 ? ~a : a) - (b < 0 ? ~b : b));

describe("on a planted net of two layers", () => {
  const random = new Random(1);
  const layerOf = (units, nodes, degree) =>
    upTo(units).map(() =>
      inOrder(
        [...random.permutation(nodes).subarray(0, degree)].map((node, i) => (i % 4 === 3 ? ~node : node)),
      ),
    );
  // No two of these share two children, so every edge shows.
  const upper = upTo(40).map((unit) => inOrder([0, 1, 4, 10].map((step) => (unit + step) % 40)));
  const layers = [layerOf(40, 160, 12), upper];
  const top = upTo(3000).map(() => [...random.subset(2, 40)]);
  const middle = top.map((code) => output(layers[1], code, 40));
  const rows = [middle.map((code) => output(layers[0], code, 160)), middle, top];
  const positives = (units) => units.map((children) => children.filter((child) => child >= 0));

  test("the truth, given as the start, stays put", async () => {
    const stack = await stackOf(160, layers, rows);
    await takeTurns(stack, settingsOf(stack));
    await draw(stack, [0, 0]);
    expect(stack.widths).toEqual([40, 40]);
    for (const [index, units] of layers.entries()) {
      const found = unitsIn(stack, index);
      const lacking = (some, others) =>
        some.flatMap((children, unit) => children.filter((child) => !others[unit].includes(child)));
      expect(lacking(found, units)).toEqual([]);
      // An edge that no sample needs doesn't pay.
      expect(lacking(positives(units), found).length).toBeLessThan(3);
    }
    const moved = middle.filter((code, sample) => `${rowOf(stack.bits(1).rows, sample)}` !== `${code}`);
    expect(moved.length).toBeLessThan(30);
  });

  test("each step that draws nothing at random lowers the cost of a damaged start", async () => {
    const lacking = layers.map((units) => units.map((children) => children.slice(1)));
    const blurred = middle.map((code, sample) => (sample % 5 === 0 ? code.slice(1) : code));
    const copied = [[...lacking[0], layers[0][0].slice(0, 1)], lacking[1]];
    const codes = blurred.map((code) => (code.includes(0) ? [...code, 40] : code));
    const stack = await stackOf(160, copied, [rows[0], codes, top]);
    await refit(stack);
    let before = costOf(stack);
    for (const step of [
      () => draw(stack, [0]),
      () => dissolve(stack, 1),
      () => refit(stack),
      () => shake(stack),
    ]) {
      await step();
      const after = costOf(stack);
      expect(after).toBeLessThan(before);
      before = after;
    }
  });
});

describe("tidying", () => {
  const [A, B, C] = [0, 10, 20].map((first) => block(first, 8));
  const TRUTH = [A, B, C];

  /** The units that are left of `units`, whose code in each sample `codeOf` makes from the true one. */
  async function applied(step, units, codeOf) {
    const random = new Random(2);
    const truth = upTo(2000).map(() => upTo(3).filter(() => random.uniform() < 0.2));
    const rows = truth.map((code) => output(TRUTH, code, 30));
    const codes = truth.map((code, sample) =>
      codeOf(
        upTo(3).map((unit) => code.includes(unit)),
        sample,
      ).flatMap((on, unit) => (on ? unit : [])),
    );
    const stack = await stackOf(30, [units], [rows, codes]);
    await refit(stack);
    await step(stack);
    const found = unitsIn(stack, 0);
    const wrong = rows.filter(
      (row, sample) => `${output(found, [...rowOf(stack.bits(1).rows, sample)], 30)}` !== `${row}`,
    );
    return { units: found.sort((a, b) => a[0] - b[0]), wrong: wrong.length };
  }
  const tidied = (stack) => tidy(stack, 1, { endsTurn: true });

  test("takes a part out of a composite, with its uses", async () => {
    const result = await applied(tidied, [A, [...A, ...B], C], ([a, b, c]) => [a && !b, a && b, c]);
    expect(result.units).toEqual(TRUTH);
  });

  test("gives a patch the edges of the unit that it cancels, and turns that one off there", async () => {
    const codes = upTo(40).map((sample) => [[], [0], [0], [0, 1]][sample % 4]);
    const tangled = [
      [...A, 28, ~29],
      [...A.map((node) => ~node), ...B, 29],
    ];
    const stack = await stackOf(300, [tangled], [codes.map((code) => output(tangled, code, 300)), codes]);
    const units = unitsOf(stack.levels[0], stack.levels[1], stack.bits(1).columns);
    disentangle(units, new Wiring(stack.levels[0].parents, 2), 0);
    expect(units.map(({ children }) => children.map(({ end, weight }) => Math.sign(weight) * end))).toEqual([
      [...A, 28, -29],
      [...B, 28],
    ]);
    expect([...units[0].uses]).toEqual(upTo(40).filter((sample) => codes[sample].length === 1));
  });

  test("leaves a small unit whose children another has by chance", async () => {
    const units = [
      [...A, 20, 21],
      [20, 21, ...B.map((node) => ~node)],
      [...B, 22],
    ];
    const random = new Random(4);
    const codes = upTo(2000).map(() => upTo(3).filter((unit) => random.uniform() < [0.2, 0.2, 0.5][unit]));
    const stack = await stackOf(30, [units], [codes.map((code) => output(units, code, 30)), codes]);
    await refit(stack);
    await tidied(stack);
    expect(unitsIn(stack, 0)).toEqual(units.map(inOrder));
  });

  test("finds the part that two composites have in common", async () => {
    const wide = [
      [...A, ...B],
      [...B, ...C],
    ];
    const codes = upTo(30).map((sample) => [[], [0], [1]][sample % 3]);
    const stack = await stackOf(400, [wide], [codes.map((code) => output(wide, code, 400)), codes]);
    const units = unitsOf(stack.levels[0], stack.levels[1], stack.bits(1).columns);
    factor(units, new Wiring(stack.levels[0].parents, 3), 0);
    expect(units.map(({ children }) => children.map(({ end }) => end))).toEqual([A, C, B]);
    expect([...units[2].uses]).toEqual(upTo(30).filter((sample) => sample % 3 > 0));
  });

  test("merges two halves that are mostly on together", async () => {
    const result = await applied(tidied, [A.slice(0, 4), A.slice(4), B, C], ([a, b, c], sample) => [
      a,
      a && sample % 9 > 0,
      b,
      c,
    ]);
    expect(result.units).toEqual(TRUTH);
  });

  test("dissolves a unit that stands for either of two, and no true one", async () => {
    const shared = (children) => [...children, 29];
    const units = [A, B, C, [28, 29]];
    const random = new Random(3);
    const truth = upTo(2000).map(() => upTo(3).filter(() => random.uniform() < 0.2));
    const codes = truth.map((code) => (code.some((unit) => unit < 2) ? [...code, 3] : code));
    const stack = await stackOf(30, [units], [codes.map((code) => output(units, code, 30)), codes]);
    await refit(stack);
    await dissolve(stack, 1);
    expect(unitsIn(stack, 0)).toEqual([shared([...A, 28]), shared([...B, 28]), C]);
  });
});

describe("under a layer above", () => {
  const random = new Random(5);
  const draws = (count, rates) =>
    upTo(count).map(() => upTo(rates.length).filter((unit) => random.uniform() < rates[unit]));
  const proposed = async (stack) => {
    for (let pass = 0; pass < 3; pass++) await refit(stack);
    await propose(stack, await refit(stack, { listing: true }), settingsOf(stack));
    return unitsIn(stack, 0);
  };

  test("siblings that differ only where a negative parent is on are split", async () => {
    const [A, B, C] = [0, 10, 20].map((first) => block(first, 6));
    const top = draws(3000, [0.3, 0.1, 0.2]);
    const rows = top.map((code) => output([A, B, C], output([[0, 1], [~1], [2]], code, 3), 30));
    const fused = [[0], [], [1]];
    const stack = await stackOf(
      30,
      [[[...A, ...B], C], fused],
      [rows, top.map((code) => output(fused, code, 2)), top],
    );
    expect((await proposed(stack)).slice(0, 3)).toEqual([A, C, B]);
    expect(
      [...rowOf(stack.bits(1).columns, 2)].filter((sample) => top[sample].includes(1)).length,
    ).toBeLessThan(5);
  });

  test("so are siblings whose difference a third one's negative edges excuse", async () => {
    const [A, B, C] = [0, 10, 20].map((first) => block(first, 6));
    const top = draws(3000, [0.01, 0.01]).map((code) => code.slice(0, 1));
    const rows = top.map((code) =>
      output(
        [A, B, C],
        output(
          [
            [0, 1],
            [0, 2],
          ],
          code,
          3,
        ),
        30,
      ),
    );
    const excused = [
      [
        [...A, ...B],
        [...B.map((node) => ~node), ...C],
      ],
      [[0], [0, 1]],
    ];
    const stack = await stackOf(30, excused, [rows, top.map((code) => output(excused[1], code, 2)), top]);
    expect(await proposed(stack)).toContainEqual(B);
  });

  test("a unit that stands for two with a child in common becomes both", async () => {
    const A = block(0, 6);
    const top = draws(3000, new Array(8).fill(0.01)).map((code) => code.slice(0, 1));
    const rows = top.map((code) => output([...new Array(7).fill(A), [0]], code, 6));
    const upper = upTo(8).map(() => [0]);
    const stack = await stackOf(6, [[A], upper], [rows, top.map((code) => output(upper, code, 1)), top]);
    expect(await proposed(stack)).toEqual([[], A, [0]]);
    expect([...rowOf(stack.bits(1).columns, 2)]).toEqual(upTo(3000).filter((sample) => top[sample][0] === 7));
  });

  test("a unit that borrows another, and cancels the rest of it, takes in what it borrowed", async () => {
    const [whole, own] = [
      [0, 1, 2, 3],
      [0, 1, 10, 11],
    ];
    const top = draws(3000, new Array(6).fill(0.05)).map((code) => code.slice(0, 1));
    const borrowing = [[whole, [~2, ~3, 10, 11]], upTo(6).map((unit) => (unit < 3 ? [0] : [0, 1]))];
    const middle = top.map((code) => output(borrowing[1], code, 2));
    const stack = await stackOf(12, borrowing, [
      middle.map((code) => output(borrowing[0], code, 12)),
      middle,
      top,
    ]);
    expect((await proposed(stack)).filter(({ length }) => length > 0)).toEqual([own, whole]);
    expect([...rowOf(stack.bits(1).columns, 3)]).toEqual(upTo(3000).filter((sample) => top[sample][0] < 3));
  });

  test("small units take over the samples of one that is their sum", async () => {
    const small = [
      [0, 1],
      [10, 11],
      [20, 21],
    ];
    const top = draws(3000, new Array(7).fill(0.05)).map((code) => code.slice(0, 1));
    const summed = [[...small, small.flat()], upTo(7).map((unit) => [unit >> 1])];
    const middle = top.map((code) => output(summed[1], code, 4));
    const stack = await stackOf(22, summed, [middle.map((code) => output(summed[0], code, 22)), middle, top]);
    for (let pass = 0; pass < 3; pass++) await refit(stack);
    await dissolve(stack, 1);
    expect(unitsIn(stack, 0)).toEqual(small);
    expect([
      ...rowOf(
        stack.bits(1).rows,
        top.findIndex(([unit]) => unit === 6),
      ),
    ]).toEqual([0, 1, 2]);
  });

  test("a node that is often on for no reason gets a unit of its own", async () => {
    const known = upTo(6).map((unit) => block(4 * unit, unit === 0 ? 2 : 4));
    const top = draws(3000, new Array(7).fill(0.1));
    const middle = top.map((code) => code.filter((unit) => unit < 6));
    const rows = top.map((code) => output([...known, [24]], code, 25));
    const stack = await stackOf(25, [known, [...upTo(6).map((unit) => [unit]), []]], [rows, middle, top]);
    expect(await proposed(stack)).toEqual([...known, [24]]);
  });

  test("a cull of the slight units can be undone", async () => {
    const units = [...upTo(5).map((unit) => block(12 * unit, 12)), [60, 61]];
    const top = draws(200, new Array(6).fill(0.2));
    const stack = await stackOf(
      62,
      [units, upTo(6).map((unit) => [unit])],
      [top.map((code) => output(units, code, 62)), top, top],
    );
    await refit(stack);
    const undo = await cull(stack);
    expect(unitsIn(stack, 0)).toEqual(units.slice(0, 5));
    await undo();
    expect(unitsIn(stack, 0)).toEqual(units);
    expect(top.map((_, sample) => [...rowOf(stack.bits(1).rows, sample)])).toEqual(top);
  });
});

test("an earlier net's units stay, even where the first turn gains nothing", async () => {
  const random = new Random(6);
  const stack = await stackOf(40, [], [upTo(1000).map(() => upTo(40).filter(() => random.uniform() < 0.3))]);
  stack.earlier = 2;
  const children = listsFrom([block(0, 5), block(5, 5)].map((nodes) => nodes.map((node) => 2 * node)));
  await takeTurns(stack, settingsOf(stack), { children, uses: listsFrom([[1, 2], [3]]) });
  expect(stack.widths[0]).toBeGreaterThanOrEqual(2);
  expect(stack.isFaint).toBe(false);
});
