/* The refit kernels against the definitions. */

import { expect, test } from "vitest";
import { ThreadContext } from "../../src/engine/serve.js";
import { pricesOf, tallyCost } from "../../src/learn/threshold/cost.js";
import { NodeFit } from "../../src/learn/threshold/node.js";
import { listsFrom, transpose } from "../../src/matrix/lists.js";
import { Random } from "../../src/random.js";

const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const ascending = (items) => [...items].sort((a, b) => a - b);

function classesUnder(codes, edges, threshold) {
  return codes.map((code) => {
    const on = edges.filter((edge) => code.includes(edge >> 1));
    const positives = on.filter((edge) => edge % 2 === 0).length;
    return +(positives > 0) + +(2 * positives - on.length > threshold);
  });
}

/** A fit of a layer with one node, which has these bits and starts from these edges. */
function fitOf(units, codes, bits, edges) {
  const classes = classesUnder(codes, edges, 0);
  const where = (test) => upTo(codes.length).filter(test);
  const parents = listsFrom([0, 1].map((sign) => edges.filter((e) => e % 2 === sign).map((e) => e >> 1)));
  const view = {
    samples: codes.length,
    nodes: 1,
    units,
    parents,
    children: transpose(parents, units),
    thresholds: new Int32Array(1),
    codes: listsFrom(codes),
    uses: transpose(listsFrom(codes), units),
    missed: listsFrom(upTo(4).map((own) => where((i) => classes[i] === own && bits[i] !== +(own === 2)))),
    cells: Int32Array.from(upTo(3), (own) => where((i) => classes[i] === own).length),
  };
  const prices = { ...pricesOf(view), edge: 6 };
  const fit = new NodeFit(new ThreadContext([]), view, prices);
  fit.load(0);
  return { fit, prices };
}

test.each([1, 3, 4, 5, 50, 3000])("a column of %i samples stays true to its bits", (samples) => {
  const random = new Random(samples, "column");
  const units = samples > 1000 ? 400 : 9;
  const codes = upTo(samples).map(() => [...random.subset(random.below(5), units)]);
  const bits = upTo(samples).map(() => +(random.uniform() < 3 / units));
  const someEdges = () =>
    [...random.subset(random.below(7), units)].map((unit) => 2 * unit + random.below(2));
  const first = someEdges();
  const { fit, prices } = fitOf(units, codes, bits, first);
  const { column } = fit;
  for (let move = 0; move < 12; move++) {
    const [edges, threshold] = move % 4 === 3 ? [first, 0] : [someEdges(), random.below(3)];
    if (edges === first) fit.load(0);
    else column.moveTo(edges, threshold);
    const classes = classesUnder(codes, edges, threshold);
    const tally = new Int32Array(6);
    for (const [i, bit] of bits.entries()) tally[2 * classes[i] + bit]++;
    expect(ascending(column.edges)).toEqual(ascending(edges));
    expect([...column.tally]).toEqual([...tally]);
    expect(upTo(samples).map((i) => +column.isOn(i))).toEqual(bits);
    expect(ascending(column.listMisses())).toEqual(
      upTo(samples).filter((i) => bits[i] !== +(classes[i] === 2)),
    );
    expect(fit.cost).toBeCloseTo(tallyCost(tally, prices) + prices.edge * (edges.length + threshold), 6);
  }
});

test("a node finds its parents among hundreds of candidates, but for a retired one", () => {
  const random = new Random(1, "parents");
  const codes = upTo(6000).map(() => [...random.subset(8, 500)]);
  const planted = [...random.subset(24, 500)].map((unit, i) => 2 * unit + (i % 2));
  const bits = classesUnder(codes, planted, 0).map((own) => +(own === 2));
  const { fit } = fitOf(500, codes, bits, [planted[0], planted[1] - 1]);
  fit.improve({ negative: true });
  expect(ascending(fit.column.edges)).toEqual(ascending(planted));
  expect(fit.column.misses).toBe(0);
  fit.retired[planted[0] >> 1] = 1;
  fit.improve({ negative: true });
  expect(ascending(fit.column.edges)).toEqual(ascending(planted.slice(1)));
});
