import { expect, test } from "vitest";
import { paperBound } from "../../src/profile/statistics/bound.js";
import { fitExponents } from "../../src/profile/statistics/exponents.js";
import { estimateQuantile, estimateShare } from "../../src/profile/statistics/intervals.js";
import { Random } from "../../src/random.js";

const ranks = (count) => Array.from({ length: count }, (_, i) => count - i);

test.each([
  [5, 0.5, { value: 3, low: null, high: null }],
  [6, 0.5, { value: 3, low: 1, high: 6 }],
  [10, 0.5, { value: 5, low: 2, high: 9 }],
  [100, 0.5, { value: 50, low: 40, high: 61 }],
  [35, 0.9, { value: 32, low: 28, high: null }],
  [36, 0.9, { value: 33, low: 29, high: 36 }],
  [10_000, 0.5, { value: 5000, low: 4902, high: 5099 }],
])("%i counts give the binomial ranks for the quantile %f", (count, share, expected) => {
  expect(estimateQuantile(ranks(count), share)).toEqual(expected);
});

test("trials that never succeed rank above all others", () => {
  const counts = [null, 40, null, 10, 30, null, 20, 50];
  expect(estimateQuantile(counts, 0.5)).toEqual({ value: 40, low: 10, high: null });
  expect(estimateQuantile(counts, 0.9).value).toBeNull();
});

test("shares have Wilson's interval", () => {
  expect(estimateShare(8, 10)).toEqual({ value: 0.8, low: 0.49, high: 0.943 });
  expect(estimateShare(0, 10)).toEqual({ value: 0, low: 0, high: 0.278 });
});

test("the paper's bound is that of the theorem that applies", () => {
  const net = { widths: [100, 1000], degree: 8, active: 2 };
  const log = Math.log(1000);
  expect(paperBound(net, "edges")).toBeCloseTo(2500 * log);
  expect(paperBound(net, "positive")).toBeCloseTo(50 * log);
  expect(paperBound({ ...net, observed: "linear" }, "edges")).toBeCloseTo(2500 * log ** 2);
  expect(paperBound({ ...net, weights: "real" }, { agreement: 0.5 })).toBeCloseTo(4e9 * log);
  expect(paperBound({ ...net, weights: "real" }, "edges")).toBeNull();
});

/** Points whose needs scatter around `law`, and whose floors are 1/ρ. */
function planted(shapes, law, method = "default") {
  const random = new Random(1);
  return shapes.map(([n, active, degree]) => ({
    settings: { widths: [n, n], active, degree, method },
    bound: (n / active) ** 2,
    outcomes: Array.from({ length: 30 }, () => ({
      need: law(n, active / n, degree) * Math.exp(0.1 * random.normal()),
      floor: n / active,
      runs: [],
    })),
  }));
}

test("the fit finds planted exponents, for each method apart", () => {
  const shapes = [256, 1024].flatMap((n) => [2, 8].flatMap((active) => [8, 32].map((d) => [n, active, d])));
  const points = [
    ...planted(shapes, (n, rho, d) => Math.sqrt(n) / rho ** 2 / d),
    ...planted(shapes, (_, rho) => 1 / rho, "paper"),
  ];
  const fits = fitExponents(points, ["widths", "degree", "active", "method"]);
  expect(fits.map(({ given, of, floor, paper }) => [given.method, of, floor.value, paper])).toEqual(
    ["default", "paper"].flatMap((method) => [
      [method, "n", 0, 0],
      [method, "rho", -1, -2],
      [method, "d", 0, 0],
    ]),
  );
  for (const [i, exponent] of [0.5, -2, -1, 0, -1, 0].entries()) {
    const { value, low, high } = fits[i].need;
    expect(value).toBeCloseTo(exponent, 1);
    expect(low < value && value < high && high - low < 0.15).toBe(true);
  }
});

test("where n and ρ change together, the fit says so", () => {
  const points = planted(
    [128, 256, 512].map((n) => [n, 4, 16]),
    (_, rho) => 1 / rho ** 2,
  );
  expect(fitExponents(points, ["widths"])).toMatchObject([{ of: "n", includes: ["rho"], paper: 2 }]);
});

test("the fit finds a planted power of ln n, and the bound's constant", () => {
  const shapes = [256, 4096, 65_536].map((n) => [n, n / 16, 8]);
  const lawOf = (law) => fitExponents(planted(shapes, law), ["widths"])[0].law;
  expect(lawOf((n) => Math.log(n) ** 2).ofLog.value).toBeCloseTo(2, 0);
  expect(lawOf((_, rho) => 3 / rho ** 2).constant.value).toBeCloseTo(3, 0);
});
