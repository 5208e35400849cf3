import { expect, test } from "vitest";
import { generate, learn, sample, toSamples } from "../../src/index.js";
import { coinFlips, rowsOf } from "../support/matrices.js";

const shape = { widths: [12, 60], degree: 8, active: 1, wiring: "regular" };

test("a constant column beside a linear layer is named", async () => {
  const [observed, value] = ["linear", 7.5];
  const rows = await rowsOf(await sample(await generate({ ...shape, observed }), { count: 600 }));
  const labels = [...rows[0].map((_, node) => `n${node}`), "stuck"];
  const samples = await toSamples(
    rows.map((row) => [...row, value]),
    { labels },
  );
  const { report } = await learn(samples);
  expect(report.notes.filter((note) => note.includes("stuck"))).toHaveLength(1);
  expect(report.notes.join()).not.toMatch(/n\d/);
});

test.each([
  [20, true],
  [1000, false],
])("with no units from %i samples, whether more would help is %s", async (count, needsMoreSamples) => {
  const { report } = await learn(await toSamples(coinFlips(count, 16, 0.3)));
  expect(report.layers).toMatchObject([{ units: 0, needsMoreSamples }]);
  expect(report.notes.join().includes("too few")).toBe(needsMoreSamples);
});
