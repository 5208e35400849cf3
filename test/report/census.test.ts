import { expect, test } from "vitest";
import { decode, encode, generate, learn, sample } from "../../src/index.js";
import { rowsOf } from "../support/matrices.js";

test("the census of noisy samples counts what encode and decode make of them", async () => {
  const truth = await generate({ widths: [8, 48], degree: 8, active: 2, wiring: "regular" });
  const samples = await sample(truth, { count: 500, flip: 0.01, drop: 0.05 });
  const { net, report } = await learn(samples, { depth: 1 });
  const given = await rowsOf(samples);
  const rebuilt = await rowsOf(await decode(net, await encode(net, samples)));
  const nodesWhere = (bit) =>
    given.flatMap((row, i) =>
      row.flatMap((own, node) => (own === bit && rebuilt[i][node] !== bit ? [node] : [])),
    );
  const strays = nodesWhere(1);
  const { census, exactShare } = report.layers[0];
  expect(census).toMatchObject({
    samples: 500,
    inexact: given.filter((row, i) => row.join() !== rebuilt[i].join()).length,
    ones: given.flat().filter(Boolean).length,
    unexplained: strays.length,
    missing: nodesWhere(0).length,
  });
  expect(exactShare).toBe(1 - census.inexact / 500);
  expect(census.worst).toHaveLength(24);
  for (const { node, count } of census.worst)
    expect(strays.filter((own) => own === node)).toHaveLength(count);
});
