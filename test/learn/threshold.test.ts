import { describe, expect, test, vi } from "vitest";
import { createEngine, generate, learn, sample, saveNet, score, simulate } from "../../src/index.js";
import { Intake } from "../../src/learn/threshold/intake.js";
import { Random } from "../../src/random.js";
import { engineOf } from "../support/engines.js";
import { coinFlips, rowsOf, samplesOf } from "../support/matrices.js";
import { relearn, unitsOf } from "./support.js";

const SHAPE = { widths: [128, 256], degree: 24, active: 4 };

describe("learning one threshold layer", () => {
  test("finds every unit and positive edge, no false edge, and reproduces the samples", async () => {
    const { net, report, result } = await relearn(SHAPE, { count: 20_000 });
    expect(result).toMatchObject({ learnedDepth: 1, agreement: 1 });
    expect(result.layers[0]).toMatchObject({ learnedUnits: 128, exactPositive: 1, falseEdges: 0 });
    expect(report.layers[0]).toMatchObject({
      exactShare: 1,
      meanActive: expect.closeTo(4, 3),
      noise: { falseOn: 0, falseOff: 0 },
    });
    expect(net.topActive).toBe(4);
    expect(report.seconds.discover).toBeGreaterThan(0);
  });

  test("finds a unit in rows of noise that are too long for every node to be searched", async () => {
    const rows = coinFlips(200, 3000, 0.5);
    for (const [i, row] of rows.entries()) if (i % 2) row.fill(1, 100, 140);
    const { net } = await learn(samplesOf(rows), { depth: 1, weights: "ones" });
    expect(unitsOf(net.layers[0])).toEqual([Array.from({ length: 40 }, (_, i) => 100 + i).join(" ")]);
  });

  test.each([
    ["more units than nodes", { widths: [384, 256], degree: 24, active: 3 }],
    ["many units on at once", { widths: [256, 512], degree: 24, active: 12 }],
    ["positive edges only", { widths: [128, 256], degree: 12, active: 4, weights: "ones" }],
  ])("copes with %s", async (_, shape) => {
    const { result } = await relearn(shape, { count: 20_000 });
    expect(result.layers[0]).toMatchObject({ missingUnits: 0, spuriousUnits: 0, exactPositive: 1 });
  });

  test("does not leave a fragment where two units cancel each other's children", async () => {
    const shape = { widths: [24, 128], degree: 16, active: 2, wiring: "regular", seed: 10_001 };
    const { result } = await relearn(shape, { count: 4000, seed: 10_001 }, { seed: 10_001 });
    expect(result.layers[0]).toMatchObject({ learnedUnits: 24, falseEdges: 0 });
  });

  test("sees through flipped bits, and reports their rate", async () => {
    const { report, result } = await relearn(SHAPE, { count: 20_000, flip: 0.02 });
    expect(result.layers[0]).toMatchObject({ learnedUnits: 128, exactPositive: 1, falseEdges: 0 });
    expect(report.layers[0].noise.falseOn).toBeCloseTo(0.02, 2);
    expect(report.layers[0].noise.falseOff).toBeCloseTo(0.02, 2);
  });

  test("sees through missing bits, and reports their rate", async () => {
    const { report, result } = await relearn(SHAPE, { count: 20_000, drop: 0.15 });
    expect(result.layers[0]).toMatchObject({ learnedUnits: 128, exactPositive: 1, falseEdges: 0 });
    expect(report.layers[0].noise.falseOff).toBeCloseTo(0.15, 2);
  });

  test("finds overlapping noisy-OR causes of uneven size and rate", async () => {
    const span = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
    const causes = [span(0, 20), span(12, 28), span(24, 30), span(16, 40).filter((v) => v % 2), span(40, 44)];
    const rates = [0.25, 0.2, 0.1, 0.3, 0.02];
    const random = new Random(1, "causes");
    const rows = Array.from({ length: 6000 }, () => {
      const on = causes.filter((_, i) => random.uniform() < rates[i]).flat();
      const row = span(0, 48).map(() => +(random.uniform() < 0.005));
      for (const node of on) if (random.uniform() < 0.9) row[node] = 1;
      return row;
    });
    const { net } = await learn(samplesOf(rows), { depth: 1 });
    expect(unitsOf(net.layers[0])).toEqual(causes.map((children) => children.join(" ")).sort());
    expect(net.topActive).toBeNull();
  });

  test("is not misled by sorted rows", async () => {
    const truth = await generate({ ...SHAPE, active: 2 });
    const rows = await rowsOf(await sample(truth, { count: 16_000 }));
    const { net } = await learn(samplesOf(rows.sort((a, b) => a.indexOf(1) - b.indexOf(1))));
    expect((await score(truth, net)).layers[0]).toMatchObject({ learnedUnits: 128, exactPositive: 1 });
  });

  test("streams more samples than it keeps, and reports on all of them", async () => {
    const truth = await generate({ widths: [256, 1024], degree: 12, active: 12, wiring: "regular" });
    const stages = vi.spyOn(Intake.prototype, "nextStage");
    const { net, report } = await learn(simulate(truth, { count: 250_000 }));
    const [intake] = stages.mock.contexts;
    expect(intake.read).toBe(250_000);
    expect(intake.description.samples).toBeLessThan(250_000 * 0.8);
    expect(report).toMatchObject({
      samples: 250_000,
      layers: [{ exactShare: expect.closeTo(1, 3), units: 256 }],
    });
    expect((await score(truth, net)).agreement).toBeGreaterThan(0.998);
  });

  test("gives the same bytes on one thread of its own, and cut up for five", async () => {
    const samples = await sample(await generate(SHAPE), { count: 14_000, flip: 0.01 });
    const files = [];
    for (const engine of [createEngine({ threads: 1 }), engineOf(5)]) {
      files.push(await saveNet((await learn(samples, { engine })).net));
      await engine.close();
    }
    expect(Buffer.compare(files[0], files[1])).toBe(0);
  });

  test("says when more samples would change the net, and when they would not", async () => {
    const shape = { widths: [64, 128], degree: 24, active: 4 };
    const few = await relearn(shape, { count: 800 });
    expect(few.report.layers[0].needsMoreSamples).toBe(true);
    expect(few.report.notes[0]).toMatch(/more samples/);
    const many = await relearn(shape, { count: 30_000 });
    expect(many.report).toMatchObject({ notes: [], layers: [{ needsMoreSamples: false }] });
  });

  test("does not take lost ones for noise while a negative edge could hardly have shown", async () => {
    const shape = { widths: [2048, 4096], degree: 16, active: 2 };
    const { report } = await relearn(shape, { count: 12_000 }, { depth: 1 });
    expect(report.layers[0].needsMoreSamples).toBe(true);
    expect(report.notes.join()).toMatch(/too few to tell lost ones from negative edges. About [\d,]+ would/);
  });

  test("uses no negative edge when told that weights are ones", async () => {
    const { report } = await relearn(SHAPE, { count: 5000 }, { weights: "ones", depth: 1 });
    expect(report.layers[0].units).toBeGreaterThanOrEqual(128);
    expect(report.layers[0].negativeEdges).toBe(0);
  });
});

describe("samples without structure", () => {
  test.each([
    ["sparse coin flips", coinFlips(5000, 200, 0.03)],
    ["fair coin flips", coinFlips(3000, 64, 0.5)],
    ["all zeros", coinFlips(300, 20, 0)],
    ["all ones", coinFlips(300, 20, 1)],
    ["one row", [[1, 0, 1]]],
    ["one column", coinFlips(500, 1, 0.5)],
  ])("%s give one layer of no units", async (_, rows) => {
    const { net, report } = await learn(samplesOf(rows));
    expect(net.layers.map(({ units }) => units)).toEqual([0]);
    expect(report.notes).toEqual([expect.stringMatching(/^No structure was found/)]);
  });
});

describe("learn refuses", () => {
  const samples = samplesOf(coinFlips(2000, 64, 0.1));

  test.each([
    [{ depth: 0 }, /depth/],
    [{ weights: "binary" }, /weights must be one of/],
    [{ seed: -1 }, /seed/],
  ])("%j", async (options, message) => {
    await expect(learn(samples, options)).rejects.toMatchObject({
      code: "BAD_OPTION",
      message: expect.stringMatching(message),
    });
  });

  test("a plain array", async () => {
    await expect(learn([[0, 1]])).rejects.toMatchObject({ code: "BAD_INPUT" });
  });

  test("a job that can't fit, with its estimate", async () => {
    const engine = createEngine({ maxMemory: 1000 });
    await expect(learn(samples, { engine })).rejects.toThrow(/needs about \d+ MiB/);
    await engine.close();
  });

  test("a later stage that noise makes too large, where clean samples fit", async () => {
    const net = await generate({ widths: [128, 256], degree: 16, active: 2 });
    const engine = createEngine({ threads: 1, maxMemory: 3 * 2 ** 20 });
    const learnAt = async (flip) => learn(await simulate(net, { count: 60_000, flip }), { engine });
    expect((await learnAt(0)).report.verdict).toBe("recovered");
    await expect(learnAt(0.03)).rejects.toThrow(/learning 256 nodes .* needs about/);
    await engine.close();
  });
});
