import { describe, expect, test } from "vitest";
import { audit, encode, evaluate, sample, suggest } from "../../src/index.js";
import { exactChance, exactGivenRest, exactPosterior, layerOf, mean, randomNet } from "../soft/support.js";
import { engineOf } from "../support/engines.js";
import { rowsOf, samplesOf } from "../support/matrices.js";

describe.each([[[12, 5]], [[12, 4, 2]]])("a logistic net of widths %j", async (widths) => {
  const net = randomNet(widths);
  const samples = await sample(net, { count: 200 });
  const rows = await rowsOf(samples);

  test("has the likelihood that an exact sum gives", async () => {
    const exact = rows.map((row) => Math.log(exactChance(net, row)));
    const { logLikelihood, perSample, bound } = await evaluate(net, samples);
    expect(bound).toBe(true);
    expect(Math.abs(logLikelihood - mean(exact))).toBeLessThan(0.05);
    expect(mean(exact.map((value, row) => Math.abs(value - perSample[row])))).toBeLessThan(0.25);
  });

  test("has a bound that more steps tighten", async () => {
    const exact = mean(rows.map((row) => Math.log(exactChance(net, row))));
    const gap = async (steps) => exact - (await evaluate(net, samples, { steps })).logLikelihood;
    expect(await gap(1)).toBeGreaterThan(0.1);
    expect(Math.abs(await gap(1000))).toBeLessThan(0.01);
  });

  test("encodes to the exact posterior, or to the units that it favours", async () => {
    const exact = rows.flatMap((row) => exactPosterior(net, row));
    const chances = (await rowsOf(await encode(net, samples, { layer: 0, probabilities: true }))).flat();
    expect(mean(exact.map((chance, i) => Math.abs(chance - chances[i])))).toBeLessThan(0.02);
    expect((await rowsOf(await encode(net, samples, { layer: 0 }))).flat()).toEqual(
      chances.map((chance) => +(chance > 0.5)),
    );
  });

  test("suggests every node that is off, best first, with its exact chance", async () => {
    const { cells } = await suggest(net, samples, { top: 100 });
    expect(cells).toHaveLength(rows.flat().filter((bit) => bit === 0).length);
    expect(cells).toEqual(cells.toSorted((a, b) => a.sample - b.sample || b.probability - a.probability));
    const errors = cells.map(
      ({ sample, node, probability }) => probability - exactGivenRest(net, rows[sample], node),
    );
    expect(mean(errors.map(Math.abs))).toBeLessThan(0.02);
    const first = (await suggest(net, samples, { top: 1 })).cells;
    expect(first).toEqual(cells.filter(({ sample }, i) => sample !== cells[i - 1]?.sample));
  });

  test("audits every node that is on, oddest first, with its exact chance", async () => {
    const { cells } = await audit(net, samples, { top: 10_000 });
    expect(cells).toHaveLength(rows.flat().filter((bit) => bit === 1).length);
    expect(cells).toEqual(cells.toSorted((a, b) => a.probability - b.probability));
    const errors = cells.map(
      ({ sample, node, probability }) => probability - exactGivenRest(net, rows[sample], node),
    );
    expect(mean(errors.map(Math.abs))).toBeLessThan(0.03);
    expect((await audit(net, samples, { top: 7 })).cells).toEqual(cells.slice(0, 7));
  });
});

test("with no units the likelihood is exact, and the columns' own rates give the independent figure", async () => {
  const net = { layers: [layerOf([], [0, Math.log(3)])], topActive: null };
  const rows = [
    [1, 1],
    [1, 0],
    [0, 0],
    [0, 0],
  ];
  const { logLikelihood, independent, bound } = await evaluate(net, samplesOf(rows));
  expect(bound).toBe(false);
  expect(logLikelihood).toBeCloseTo(Math.log(0.5) + 0.25 * Math.log(0.25) + 0.75 * Math.log(0.75), 6);
  expect(independent).toBeCloseTo(logLikelihood, 6);
});

test("answers do not depend on the threads", async () => {
  const net = randomNet([40, 8, 2]);
  const samples = await sample(net, { count: 1000 });
  const answers = [];
  for (const threads of [1, 3]) {
    const engine = engineOf(threads);
    answers.push(await Promise.all([evaluate, suggest, audit].map((ask) => ask(net, samples, { engine }))));
    await engine.close();
  }
  expect(answers[0]).toEqual(answers[1]);
});

test.each([20, 200, 10_000])("with weights of %i, a unit's missing child is certain", async (weight) => {
  const layer = layerOf([[weight, weight, weight, weight, 0]], new Array(5).fill(weight / 2), {
    rates: Float32Array.of(0.2),
  });
  const { cells } = await suggest({ layers: [layer], topActive: null }, [0, 1, 2]);
  expect(cells).toMatchObject([
    { node: 3, probability: expect.closeTo(1, 3) },
    { node: 4, probability: expect.closeTo(0, 3) },
  ]);
});

test.each([20, 60, 200])("with a weight of %i, a chance that stays small is still exact", async (weight) => {
  // The first two children show that the unit is on. It takes one of the others up to 1%, and one down to it.
  const rare = Math.log(99);
  const layer = layerOf(
    [[weight, weight, weight, -weight]],
    [weight / 2, weight / 2, weight + rare, rare - weight],
    {
      rates: Float32Array.of(0.2),
    },
  );
  const net = { layers: [layer], topActive: null };
  for (const [ask, row, node] of [
    [audit, [1, 1, 1, 0], 2],
    [audit, [1, 1, 0, 1], 3],
    [suggest, [1, 1, 0, 0], 2],
    [suggest, [1, 1, 0, 0], 3],
  ]) {
    const cell = (await ask(net, samplesOf([row]))).cells.find((each) => each.node === node);
    expect(cell.probability).toBeCloseTo(exactGivenRest(net, row, node), 4);
  }
});

test.each([20, 60, 200])(
  "a unit's only child, at a weight of %i, has the unit's rate whichever its bit",
  async (weight) => {
    const layer = layerOf([[weight, 0]], [weight / 2, 1], { rates: Float32Array.of(0.01) });
    const net = { layers: [layer], topActive: null };
    for (const { cells } of [await audit(net, [0]), await suggest(net, [1])])
      expect(cells).toMatchObject([{ node: 0, probability: expect.closeTo(0.01, 2) }]);
  },
);

test("a net of heavy weights has nearly its exact chances", async () => {
  const net = randomNet([8, 4], { scale: 10, density: 0.4 });
  const samples = await sample(net, { count: 20 });
  const rows = await rowsOf(samples);
  const cells = [...(await audit(net, samples)).cells, ...(await suggest(net, samples)).cells];
  const errors = cells.map(
    ({ sample, node, probability }) => probability - exactGivenRest(net, rows[sample], node),
  );
  expect(mean(errors.map(Math.abs))).toBeLessThan(0.02);
});
